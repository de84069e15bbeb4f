"""The spellings of dtypes, topologies and the other choices in a contract."""

import re

from cannbot.diagnostics import UsageError
from cannbot.suggest import choose, did_you_mean

_SHORT_FORMS = {
    "float16": "fp16 f16 half",
    "bfloat16": "bf16",
    "float32": "fp32 f32 float single",
    "float8_e4m3fn": "e4m3 fp8 fp8_e4m3 float8_e4m3 fp8_e4m3fn",
    "float8_e5m2": "e5m2 fp8_e5m2",
    "int8": "i8",
    "uint8": "u8",
    "int16": "i16 short",
    "int32": "i32 int",
    "int64": "i64 long",
    "bool": "",
}
_DTYPES = {form: name for name, forms in _SHORT_FORMS.items() for form in (name, *forms.split())}
NARROW_FLOATS = ("float8_e5m2", "float8_e4m3fn", "bfloat16", "float16")
TOPOLOGIES = (
    "vec-only",
    "cube-only",
    "cube-vec",
    "vec-cube",
    "vec-cube-vec",
    "cube-vec-cube",
    "cube-vec-cube-vec",
    "vec-cube-vec-cube",
)


def is_float(dtype: str) -> bool:
    return "float" in dtype


def dtype_named(text: str) -> str:
    bare = re.sub(r"^(torch|np|numpy|dt)\.", "", text.strip().lower())
    if bare not in _DTYPES:
        advice = f"{did_you_mean(bare, _DTYPES)} the device has {', '.join(_SHORT_FORMS)}"
        raise UsageError(f"unknown dtype `{text}`", advice.strip())
    return _DTYPES[bare]


def topology_named(text: str) -> str:
    joined = re.sub(r"\s*(->|→|[-_ ])\s*", "-", text.strip().lower()).replace("vector", "vec")
    return choose("topology", f"{joined}-only" if joined in ("vec", "cube") else joined, TOPOLOGIES)


def option_named(kind: str, text: str, options: tuple[str, ...]) -> str:
    """Hyphens, underscores and spaces count as one."""
    by_shape = {re.sub(r"[-_ ]", "", option): option for option in options}
    return by_shape.get(re.sub(r"[-_ ]", "", text.lower())) or choose(kind, text, options)
