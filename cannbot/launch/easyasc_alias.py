"""Makes `import easyasc...` resolve to our language, so that files written for it run unchanged."""

import importlib
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from numbers import Integral
from types import ModuleType
from typing import Any

from cannbot.device.profile import find_sku
from cannbot.diagnostics import UsageError
from cannbot.launch.session import session

#: The device and `device_type` that each module picks.
_DEVICE_MODULES = {"a2": ("a2", "b3"), "a3": ("a2", "b3"), "a5": ("a5", "950"), "a5pr": ("a5", "950pr")}
_SKUS = {
    "a2": {"b1": "910B1", "b2": "910B2", "b3": "910B3", "b4": "910B4"},
    "a5": {"950": "950PR_9589", "950pr": "950PR_9579"},
}
_RENAMED = {"Datatype": "DT", "PositionType": "Position", "PipeType": "Pipe"}


@dataclass(init=False)
class SimulatorConfig:
    """Only the core count has a meaning here."""

    core_count: int | None

    def __init__(self, core_count: int | None = None, **_: Any) -> None:
        self.core_count = core_count


class _Default(int):
    """Tells the `core_num` that an import set from an equal one that the file assigned."""


class _LazyTorch:
    def __getattr__(self, name: str) -> Any:
        return getattr(importlib.import_module("torch"), name)


def _any_name(name: str) -> Any:
    """easyasc's inner modules all answer with the public names."""
    if name.startswith("__"):
        raise AttributeError(name)
    if name == "SimulatorConfig":
        return SimulatorConfig
    for device in ("a2", "a5"):
        module = importlib.import_module(f"cannbot.{device}")
        if (ours := _RENAMED.get(name, name)) in module.__all__:
            return getattr(module, ours)
    raise AttributeError(f"easyasc has no `{name}` under cannbot", name=name, obj=module)


def _preferred_chip(device: str) -> tuple[str | None, int | None]:
    settings = sys.modules.get("easyasc.globvars")
    if settings is None:
        return None, None
    device_type = str(settings.device_type).lower()
    if not any(device_type in skus for skus in _SKUS.values()):
        known = ", ".join(name for skus in _SKUS.values() for name in skus)
        raise UsageError(f"unknown easyasc.globvars.device_type `{device_type}`", f"choose from: {known}")
    sku, cores = _SKUS[device].get(device_type), settings.core_num
    if isinstance(cores, _Default):
        return sku, None
    if not isinstance(cores, Integral):
        raise UsageError(f"easyasc.globvars.core_num must be a whole number, not {cores!r}")
    return sku if sku and int(cores) <= find_sku(sku)[1].cores else None, int(cores)


class _Importer(MetaPathFinder, Loader):
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        parts = name.split(".")
        is_known = len(parts) == 1 or parts[1] in (
            *_DEVICE_MODULES,
            "globvars",
            "simulator",
            "torchplugin",
            "utils",
        )
        return ModuleSpec(name, self, is_package=True) if parts[0] == "easyasc" and is_known else None

    def exec_module(self, module: ModuleType) -> None:
        leaf = module.__name__.removeprefix("easyasc.")
        if leaf == "globvars":
            vars(module).update(device_type="b3", core_num=_Default(20))
        elif leaf in _DEVICE_MODULES:
            device, device_type = _DEVICE_MODULES[leaf]
            ours = importlib.import_module(f"cannbot.{device}")
            vars(module).update({name: getattr(ours, name) for name in ours.__all__})
            vars(module).update(
                torch=sys.modules.get("torch") or _LazyTorch(), __all__=[*ours.__all__, "torch"]
            )
            cores = {"950": 32, "950pr": 28}.get(device_type, 20)
            settings = importlib.import_module("easyasc.globvars")
            vars(settings).update(device_type=device_type, core_num=_Default(cores))
        else:
            vars(module)["__getattr__"] = _any_name


def install() -> None:
    sys.meta_path.insert(0, _Importer())
    session.preferred = _preferred_chip
