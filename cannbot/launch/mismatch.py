"""Says how the values differ when a kernel file's own assertion fails."""

import linecache
import re
from traceback import walk_tb
from types import FrameType
from typing import Any

import numpy as np

from cannbot.device.dtypes import Array
from cannbot.diagnostics import Fault
from cannbot.lang.misuse import user_site

_PERIODS = (8, 16, 32, 64, 128, 256, 512)
_MOST_RUNS = 3


def _as_array(value: Any) -> Array | None:
    if hasattr(value, "detach"):
        value = value.detach().cpu().double().numpy()
    is_numeric = isinstance(value, np.ndarray) and value.size and value.dtype.kind in "fiubV"
    return value.astype(np.float64) if is_numeric else None


def _compared_by_library(error: AssertionError) -> tuple[Any, Any, Any, Any] | None:
    """NumPy's and PyTorch's assertions keep their operands under these names."""
    for frame, _ in walk_tb(error.__traceback__):
        names = frame.f_locals
        if frame.f_code.co_name.startswith("assert_") and "actual" in names:
            is_exact = "equal" in frame.f_code.co_name
            rtol, atol = (0, 0) if is_exact else (names.get("rtol"), names.get("atol"))
            return names["actual"], names.get("desired", names.get("expected")), rtol, atol
    return None


def _compared_on_line(frame: FrameType, line: int) -> tuple[Any, Any, Any, Any] | None:
    text = linecache.getline(frame.f_code.co_filename, line)
    variables = {**frame.f_globals, **frame.f_locals}
    named = [variables.get(name) for name in dict.fromkeys(re.findall(r"[^\W\d]\w*", text))]
    arrays = [value for value in named if isinstance(value, np.ndarray) or type(value).__name__ == "Tensor"]
    found = (re.search(rf"\b{name}=([\d.]+(?:e-?\d+)?)\b", text) for name in ("rtol", "atol"))
    rtol, atol = (float(match[1]) if match else None for match in found)
    return (arrays[0], arrays[1], rtol, atol) if len(arrays) == 2 else None


def _runs(numbers: Array) -> list[str]:
    parts = np.split(numbers, np.flatnonzero(np.diff(numbers) > 1) + 1)
    return [str(part[0]) if len(part) == 1 else f"{part[0]} to {part[-1]}" for part in parts]


def _along(axis: str, is_wrong: Array) -> str:
    numbers, length = np.flatnonzero(is_wrong), len(is_wrong)
    if len(numbers) == length:
        return f"all {axis}"
    runs = _runs(numbers)
    if len(runs) == 1 and numbers[-1] == length - 1:
        tiles = [period for period in _PERIODS if numbers[0] % period == 0 and len(numbers) < period]
        if tiles:
            return f"{axis} {runs[0]} (the tail after whole tiles of {max(tiles)})"
    for period in _PERIODS if len(runs) > 1 else ():
        if length >= 2 * period and (is_wrong[period:] == is_wrong[:-period]).all():
            return (
                f"{axis} {', '.join(_runs(numbers[numbers < period])[:_MOST_RUNS])} of every tile of {period}"
            )
    more = f" and {len(runs) - _MOST_RUNS} more runs" if len(runs) > _MOST_RUNS else ""
    return f"{axis} {', '.join(runs[:_MOST_RUNS])}{more}"


def describe_difference(actual: Array, expected: Array, rtol: float, atol: float) -> str | None:
    with np.errstate(all="ignore"):
        wrong = ~np.isclose(actual, expected, rtol, atol, equal_nan=True)
        errors = np.abs(actual - expected)[wrong]
    if not errors.size:
        return None
    first = np.unravel_index(wrong.argmax(), wrong.shape)
    text = (
        f"{errors.size} of {wrong.size} values are off by more than rtol={rtol:g}, atol={atol:g}; "
        f"the first is at {list(map(int, first))}: {actual[first]:.6g} for {expected[first]:.6g}"
    )
    if (finite := errors[np.isfinite(errors)]).size:
        text += f"; the largest error is {finite.max():.3g}"
    if finite.size < errors.size:
        text += f"; {errors.size - finite.size} involve NaN or inf"
    grid: Any = wrong.reshape(-1, *wrong.shape[-2:]).any(axis=0) if wrong.ndim > 1 else None
    if grid is None:
        return f"{text}. They lie in {_along('elements', wrong.reshape(-1))}"
    rows, columns = _along("rows", grid.any(axis=1)), _along("columns", grid.any(axis=0))
    return f"{text}. They lie in {rows}, and in {columns}"


def mismatch_fault(error: AssertionError) -> Fault:
    site, frame, _ = user_site(error, None)
    words = " ".join(str(error).split())[:300]
    message = "the file's own assertion failed" + (f": {words}" if words else "")
    compared = _compared_by_library(error) or (frame and site and _compared_on_line(frame, site.line))
    if compared:
        actual, expected = _as_array(compared[0]), _as_array(compared[1])
        if actual is not None and expected is not None and actual.shape == expected.shape:
            rtol, atol = (
                default if given is None else given
                for given, default in zip(compared[2:], (1e-3, 1e-5), strict=True)
            )
            if np.ndim(rtol) == np.ndim(atol) == 0:
                message = describe_difference(actual, expected, float(rtol), float(atol)) or message
    advice = "errors at an edge point to a tail; small ones everywhere, to a cast or the tolerance"
    return Fault("mismatch", message, advice, site=site)
