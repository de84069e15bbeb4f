import ml_dtypes
import numpy as np
import pytest
from support import findings, run, source_of

from cannbot import a5
from cannbot.a2 import *
from cannbot.launch.session import session


def copy_body(x: GMTensor, y: GMTensor):
    row = GetVecIdx()
    tile = Tensor(x.dtype, [1, 64], Position.UB)
    with auto_sync():
        if row < 2:
            tile <<= x[row : row + 1, :]
            y[row : row + 1, :] <<= tile
    return y


copy, copy_on_a5 = kernel()(copy_body), a5.kernel()(copy_body)


@kernel()
def scale(x: GMTensor, y: GMTensor, N: Var, factor: Var):
    row = GetVecIdx()
    tile = Tensor(DT.float, [1, 64], Position.UB)
    with auto_sync():
        tile <<= x[row : row + 1, 0:N]
        muls(tile, tile, factor)
        y[row : row + 1, 0:N] <<= tile
    return y, y


@kernel()
def leaves_mask_on(x: GMTensor):
    set_mask(0, 1)


def ramp(dtype=np.float32):
    return np.arange(128).reshape(2, 64).astype(dtype)


@pytest.mark.parametrize(
    "dtype", [np.float16, np.int8, np.int64, ml_dtypes.bfloat16, ml_dtypes.float8_e4m3fn]
)
def test_numpy_dtypes_come_back(dtype):
    y = run(copy_on_a5, ramp(dtype), np.zeros((2, 64), dtype))
    assert (y.dtype, y.tobytes()) == (dtype, ramp(dtype).tobytes())


@pytest.mark.parametrize(
    "x", [np.asfortranarray(ramp()), ramp()[::-1, ::-1], ramp(">f4"), np.broadcast_to(ramp()[0], (2, 64))]
)
def test_any_layout_is_read_by_value(x):
    np.testing.assert_array_equal(run(copy, x, np.zeros((64, 2), np.float32).T), x)


def test_arguments_are_never_modified_and_tuples_come_back():
    x = ramp()
    result = run(scale, x, x, np.int64(64), np.float32(0.5))
    assert isinstance(result, tuple)
    np.testing.assert_array_equal(result, [ramp() / 2] * 2)
    np.testing.assert_array_equal(x, ramp())


@pytest.mark.parametrize("name", ["float32", "float16", "bfloat16", "float8_e4m3fn", "float8_e5m2", "int32"])
def test_torch_tensors_come_back(name):
    torch = pytest.importorskip("torch")
    x = torch.arange(128.0).reshape(64, 2).to(getattr(torch, name)).T
    placeholder = torch.zeros(2, 64).to(x.dtype)
    y = run(copy_on_a5, x, placeholder)
    assert y.dtype == x.dtype
    assert torch.equal(y.float(), x.float())
    assert not placeholder.float().any()


def test_a_torch_tensor_that_requires_grad_is_left_alone():
    torch = pytest.importorskip("torch")
    x = torch.ones(2, 64, requires_grad=True)
    y, _ = run(scale, x, x, torch.tensor(64), 3.0)
    assert (y.unique().tolist(), x.unique().tolist()) == ([3.0], [1.0])


def test_both_devices_work_in_one_process(monkeypatch):
    launches = []
    monkeypatch.setattr(session, "on_launch", launches.append)
    for each in (copy, copy_on_a5, copy):
        np.testing.assert_array_equal(run(each, ramp(), ramp() * 0, cores=None), ramp())
    chips = [(launch.target.sku.name, launch.target.cores) for launch in launches]
    assert chips == [("910B3", 20), ("950PR_9589", 32), ("910B3", 20)]


@pytest.mark.parametrize(
    ("options", "flags", "chip"),
    [
        ({"sku": "910B2"}, {}, ("910B2", 24)),
        ({"sku": "910B2"}, {"cores": 2}, ("910B2", 2)),
        ({"cores": 2}, {"sku": "910B2"}, ("910B2", 24)),
        ({"cores": np.int64(2)}, {}, ("910B3", 2)),
    ],
)
def test_the_commands_flags_win(monkeypatch, options, flags, chip):
    launches = []
    for name, value in {**flags, "on_launch": launches.append}.items():
        monkeypatch.setattr(session, name, value)
    OpExec(copy, **options)(ramp(), ramp())
    assert (launches[0].target.sku.name, launches[0].target.cores) == chip


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"cores": "2"}, "whole number"),
        ({"cores": 1.5}, "whole number"),
        ({"cores": 0}, "0 cores"),
        ({"sku": 3}, "a SKU is a name"),
        ({"sku": "950PR_9589"}, "written for a2"),
    ],
)
def test_an_unusable_chip_is_refused(options, words):
    (found,) = findings(copy, ramp(), ramp(), **options)
    assert found.code == "bad-input"
    assert words in found.message


@pytest.mark.parametrize(
    ("x", "code", "words"),
    [
        (ramp(np.float64), "type-error", "`x` is float64"),
        ([1.0], "type-error", "`x` needs a NumPy array"),
        (np.broadcast_to(np.float32(0), (10**6, 10**6)), "limit", "may use 4 GiB"),
    ],
)
def test_an_unusable_tensor_is_refused_at_the_call(x, code, words):
    with pytest.raises(KernelError, match=words) as caught:
        OpExec(copy)(x, ramp())
    (found,) = caught.value.diagnostics
    assert (found.code, source_of(found)) == (code, "OpExec(copy)(x, ramp())")


def test_a_missing_argument_shows_the_signature():
    assert findings(copy, ramp())[0].help == "the signature is copy_body(x, y)"


def test_true_shape_bindings_are_accepted():
    y, _ = OpExec(scale, cores=1)(ramp(), ramp(), 64, 2.0, shape_bindings={0: [None, 0]})
    np.testing.assert_array_equal(y, 2 * ramp())


@pytest.mark.parametrize(
    ("bindings", "words"),
    [
        ({0: [0, None]}, r"axis 0 of `x` \(2\) to `N` \(64\)"),
        ({2: [None, 0]}, "tensor 2"),
        ({0: [0]}, "2 entries"),
        ({0: [None, 5]}, "scalar 5"),
        ([0], "must be a dict"),
    ],
)
def test_false_shape_bindings_are_refused(bindings, words):
    with pytest.raises(ValueError, match=words):
        OpExec(scale, cores=1)(ramp(), ramp(), 64, 2.0, shape_bindings=bindings)


def test_a_warning_raises_unless_it_is_allowed():
    with pytest.raises(KernelError, match="sticky-state"):
        OpExec(leaves_mask_on, cores=1)(ramp())
    launch = OpExec(leaves_mask_on, cores=1, allow="sticky-state")
    assert launch(ramp()) is None
    assert [found.code for found in launch.diagnostics] == ["sticky-state"]
