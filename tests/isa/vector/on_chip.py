"""Runs a few lines of a kernel on UB tensors that hold given arrays, with and without the fast paths."""

import inspect
from typing import NamedTuple

import numpy as np

from cannbot import a2, a5
from cannbot.a2 import *
from cannbot.device.dtypes import BY_HOST_NAME
from cannbot.device.profile import choose_target
from cannbot.launch.arguments import bind_arguments
from cannbot.launch.simulate import simulate


class Blank(NamedTuple):
    """Stands for a tensor that is never loaded or stored."""

    dtype: object
    rows: int
    cols: int


class Outcome(NamedTuple):
    #: What each array's tensor holds at the end; None if the launch stopped.
    arrays: list | None
    diagnostics: list


def _kernel(device, body, operands):
    names = list(inspect.signature(body).parameters)

    def flat_bytes(tensor, size):
        flat = tensor.reinterpret(DT.uint8)
        flat.set_shape([1, size])
        return flat

    def lines(x, z):
        tensors, moved, start = [], [], 0
        for name, each in zip(names, operands, strict=True):
            if isinstance(each, Blank):
                tensors.append(Tensor(each.dtype, [each.rows, each.cols], Position.UB, name))
            elif isinstance(each, np.ndarray):
                shape = list(np.atleast_2d(each).shape)
                tensors.append(Tensor(BY_HOST_NAME[each.dtype.name], shape, Position.UB, name))
                moved.append((flat_bytes(tensors[-1], each.nbytes), slice(start, start + each.nbytes)))
                start += each.nbytes
            else:
                tensors.append(Var(each, name=name))
        for flat, span in moved:
            flat <<= x[:, span]
        bar_all()
        body(*tensors)
        bar_all()
        for flat, span in moved:
            z[:, span] <<= flat

    @device.kernel()
    def snippet(x: GMTensor, z: GMTensor):
        if GetVecIdx() == 0:
            lines(x, z)
        return z

    return snippet


def launch(device, body, *operands):
    """Arrays and blanks become UB tensors, and numbers Vars. Both simulator paths must agree exactly."""
    arrays = [each for each in operands if isinstance(each, np.ndarray)]
    x = np.frombuffer(b"".join(each.tobytes() for each in arrays), np.uint8)[None]
    snippet = _kernel(device, body, operands)
    arguments, target = (
        bind_arguments(snippet, [x, np.zeros_like(x)], {}),
        choose_target(snippet.device, cores=1),
    )
    fast, plain = (simulate(snippet, arguments, target, fast_paths=on) for on in (True, False))
    assert fast.diagnostics == plain.diagnostics, (fast.diagnostics, plain.diagnostics)
    if fast.outputs is None:
        return Outcome(None, fast.diagnostics)
    np.testing.assert_array_equal(fast.outputs[0][0], plain.outputs[0][0])
    parts = np.split(fast.outputs[0][0][0], np.cumsum([each.nbytes for each in arrays])[:-1])
    results = [part.view(each.dtype).reshape(each.shape) for part, each in zip(parts, arrays, strict=True)]
    return Outcome(results, fast.diagnostics)


def _clean(outcome):
    assert outcome.diagnostics == [], outcome.diagnostics
    return outcome.arrays[0]


def on_a2(body, *operands):
    """The first tensor, after a launch with no finding."""
    return _clean(launch(a2, body, *operands))


def on_a5(body, *operands):
    """The first tensor, after a launch with no finding. `body` becomes a vector function."""
    return _clean(launch(a5, a5.vf(body), *operands))


def _only(outcome):
    assert len(outcome.diagnostics) == 1, outcome.diagnostics
    return outcome.diagnostics[0]


def finding_on_a2(body, *operands):
    return _only(launch(a2, body, *operands))


def finding_on_a5(body, *operands):
    return _only(launch(a5, a5.vf(body), *operands))


def numbers(shape, dtype="f4", seed=0, low=-8, high=8):
    """Random values; as floats they are eighths, so that sums and products are exact in float."""
    rng = np.random.default_rng(seed)
    if np.dtype(dtype).kind in "iu":
        return rng.integers(max(low, np.iinfo(dtype).min), high, shape).astype(dtype)
    return (rng.integers(8 * low, 8 * high, shape) / 8).astype(dtype)


def sevens(shape, dtype="f4"):
    return np.full(shape, 7, dtype)


def assert_same(actual, expected):
    """Equal, once the reference is rounded to the result's dtype."""
    expected = np.broadcast_to(np.asarray(expected).astype(actual.dtype), actual.shape)
    wide = actual.dtype if actual.dtype.kind in "iu" else np.float64
    np.testing.assert_array_equal(actual.astype(wide), expected.astype(wide))


def assert_close(actual, expected):
    """Within a few units in the last place."""
    limits = np.finfo(actual.dtype)
    np.testing.assert_allclose(
        actual, expected, rtol=4 * float(limits.eps), atol=float(limits.smallest_subnormal)
    )
