"""The example kernels."""

from pathlib import Path

from cannbot.diagnostics import UsageError
from cannbot.resources import REFERENCES
from cannbot.suggest import choose

_KERNELS = REFERENCES / "examples" / "kernels"


def example_names() -> list[str]:
    return sorted({path.stem for path in _KERNELS.glob("*/*.py")})


def contract_of(example: Path) -> Path:
    return example.with_suffix(".yaml")


def find_example(name: str, device: str | None) -> Path:
    """With no device, the first that has the example."""
    name = choose("example", name.replace("-", "_"), example_names())
    paths = {path.parent.name: path for path in sorted(_KERNELS.glob(f"*/{name}.py"))}
    if device is not None and device not in paths:
        raise UsageError(f"the example `{name}` is not written for {device}", f"use --device {min(paths)}")
    return paths[device or min(paths)]
