"""matmul and mmad against float64 products of small integers, which are exact in any order."""

import itertools

import numpy as np
import pytest
from support import findings, run, source_of

from cannbot import a2, a5
from cannbot.a2 import *
from cannbot.device import hif8

both = pytest.mark.parametrize("device", [a2, a5], ids=["a2", "a5"])
OPERANDS = [(a2, dtype) for dtype in (DT.half, DT.bfloat16, DT.float, DT.int8)]
OPERANDS += [(a5, dtype) for dtype in (DT.half, DT.bfloat16, DT.float, DT.int8, DT.e4m3, DT.e5m2, DT.hif8)]


def integers(*shape):
    return np.random.default_rng(shape).integers(-3, 4, shape).astype(np.float64)


def stored(values, dtype):
    return hif8.encode(values) if dtype is DT.hif8 else values.astype(dtype.numpy)


def product(device, dtype=DT.half, flip_a=False, flip_b=False, tile=96, out_flag=0, **options):
    """A kernel for z = x @ y.T with run-time sizes. A flipped operand is stored transposed."""

    @device.kernel()
    def multiply(x: GMTensor, y: GMTensor, z: GMTensor, m: Var, n: Var, k: Var):
        a, b = Tensor(x.dtype, [tile, tile]), Tensor(y.dtype, [tile, tile])
        c = Tensor(z.dtype, [tile, tile], Position.L0C)
        with auto_sync():
            a <<= x
            b <<= y
            left, right = a.reinterpret(dtype), b.reinterpret(dtype)
            for _ in range(2):
                matmul(c, left.T if flip_a else left, right.T if flip_b else right, m=m, n=n, k=k, **options)
                l0c_to_gm_nz2nd(z, c, unit_flag=out_flag)
                bar_all()
        return z

    return multiply


def check(device, shape, dtype=DT.half, flip_a=False, flip_b=False, **options):
    m, n, k = shape
    x, y = integers(m, k), integers(n + 1, k)[1:]
    z = np.zeros((m, n), np.int32 if dtype is DT.int8 else np.float32)
    operands = stored(x.T if flip_a else x, dtype), stored(y.T if flip_b else y, dtype)
    result = run(product(device, dtype, flip_a, flip_b, **options), *operands, z, *shape)
    np.testing.assert_array_equal(result, x @ y.T)


def problems(kernel, m=32, n=32, k=32, dtype=np.float16):
    x, y = np.ones((m, k), dtype), np.ones((n, k), dtype)
    return findings(kernel, x, y, np.zeros((m, n), np.float32), m, n, k)


@pytest.mark.parametrize(("device", "dtype"), OPERANDS, ids=lambda x: getattr(x, "__name__", str(x)))
@pytest.mark.parametrize("split", [{}, {"splitk": 32}, {"splitn": 32}], ids=str)
def test_every_dtype_transpose_and_split(device, dtype, split):
    for flips in itertools.product([False, True], repeat=2):
        check(device, (37, 70, 75), dtype, *flips, **split)


@both
@pytest.mark.parametrize("shape", [(1, 1, 1), (1, 70, 40), (96, 96, 96), (17, 1, 33), (16, 96, 1)], ids=str)
def test_edge_shapes(device, shape):
    check(device, shape)
    check(device, shape, DT.half, True, True, splitk=32)
    check(device, shape, DT.int8, True, False, splitn=16)


def test_the_two_fp8_formats_mix():
    @a5.kernel()
    def mixed(x: GMTensor, y: GMTensor, z: GMTensor):
        a, b, c = (
            Tensor(DT.e4m3, [16, 32]),
            Tensor(DT.e5m2, [16, 32]),
            Tensor(DT.float, [16, 16], Position.L0C),
        )
        with auto_sync():
            a <<= x
            b <<= y
            matmul(c, a, b)
            z <<= c
        return z

    x, y = integers(16, 32), integers(17, 32)[1:]
    result = run(mixed, stored(x, DT.e4m3), stored(y, DT.e5m2), np.zeros((16, 16), np.float32))
    np.testing.assert_array_equal(result, x @ y.T)


@both
@pytest.mark.parametrize("m", [64, 20])
@pytest.mark.parametrize("windowed", ["writes", "reads"])
def test_column_windows_of_l0c(device, m, windowed):
    @device.kernel()
    def windows(x: GMTensor, y: GMTensor, z: GMTensor, m: Var):
        a, b, c = (
            Tensor(DT.half, [64, 32]),
            Tensor(DT.half, [64, 32]),
            Tensor(DT.float, [64, 64], Position.L0C),
        )
        with auto_sync():
            a <<= x
            b <<= y
            step = 32 if windowed == "writes" else 64
            for at in range(0, 64, step):
                matmul(c[:, at : at + step], a, b[at : at + step, :], m=m)
            step = 16 if windowed == "reads" else 64
            for at in range(0, 64, step):
                z[:, at : at + step] <<= c[:, at : at + step]
        return z

    x, y = integers(m, 32), integers(65, 32)[1:]
    result = run(windows, stored(x, DT.half), stored(y, DT.half), np.zeros((m, 64), np.float32), m)
    np.testing.assert_array_equal(result, x @ y.T)


def biased(device, width, is_explicit=False, **split):
    @device.kernel()
    def with_bias(x: GMTensor, y: GMTensor, offsets: GMTensor, z: GMTensor):
        a, b = Tensor(x.dtype, [32, 64]), Tensor(x.dtype, [width, 64])
        row, c = Tensor(offsets.dtype, [1, width]), Tensor(z.dtype, [32, width], Position.L0C)
        with auto_sync():
            a <<= x
            b <<= y
            gm_to_l1_nd2nz(row, offsets, M_dst=1 if is_explicit else None)
            for step in range(2):
                matmul(c, a, b, n=y.shape[0], is_init=step == 0, bias=row, **split)
            z <<= c
        return z

    return with_bias


@both
@pytest.mark.parametrize("options", [{}, {"splitk": 32}, {"splitn": 32}, {"is_explicit": True}], ids=str)
@pytest.mark.parametrize("dtypes", ["f2 f4 f4", "f2 f2 f4", "i1 i4 i4"])
def test_a_bias_is_added_once(device, options, dtypes):
    operand, bias, result = dtypes.split()
    x, y, offsets = integers(20, 64), integers(70, 64), integers(70)
    arrays = x.astype(operand), y.astype(operand), offsets.astype(bias), np.zeros((20, 70), result)
    np.testing.assert_array_equal(run(biased(device, 80, **options), *arrays), 2 * x @ y.T + offsets)


def test_a_bias_must_fit_the_bias_table():
    arrays = [np.ones(shape, "f2") for shape in ((32, 64), (256, 64), 256)] + [np.zeros((32, 256), "f4")]
    (finding,) = findings(biased(a2, 256), *arrays)
    assert (finding.code, finding.help) == ("capacity", "pass splitn=128")
    assert (run(biased(a2, 256, splitn=128), *arrays) == 129).all()


def flagged(device, in_flag, out_flag, rounds=2, **split):
    """Nothing but the unit flag orders the matmul and the copy out."""

    @device.kernel()
    def turns(x: GMTensor, y: GMTensor, z: GMTensor, m: Var, n: Var, k: Var):
        a, b, c = (
            Tensor(DT.half, [48, 96]),
            Tensor(DT.half, [96, 96]),
            Tensor(DT.float, [48, 96], Position.L0C),
        )
        with auto_sync():
            a <<= x
            b <<= y
        for _ in range(rounds):
            with auto_sync():
                matmul(c, a, b, m=m, n=n, k=k, unit_flag=in_flag, **split)
            l0c_to_gm_nz2nd(z, c, unit_flag=out_flag)
            bar_fix()
        return z

    return turns


@both
@pytest.mark.parametrize("split", [{}, {"splitk": 32}, {"splitn": 32}], ids=str)
def test_the_unit_flag_orders_matmul_and_copy(device, split):
    x, y = integers(37, 75), integers(70, 75)
    arrays = stored(x, DT.half), stored(y, DT.half), np.zeros((37, 70), np.float32)
    np.testing.assert_array_equal(run(flagged(device, 3, 3, **split), *arrays, 37, 70, 75), x @ y.T)


@both
@pytest.mark.parametrize(
    ("in_flag", "out_flag", "rounds", "code"),
    [
        (0, 0, 1, "race"),
        (2, 3, 1, "deadlock"),
        (0, 3, 1, "deadlock"),
        (3, 2, 2, "deadlock"),
        (3, 2, 1, "flag-leak"),
        (1, 3, 1, "field-overflow"),
    ],
)
def test_a_misused_unit_flag(device, in_flag, out_flag, rounds, code):
    assert problems(flagged(device, in_flag, out_flag, rounds))[0].code == code


@both
def test_low_level_mmad(device):
    def by_hand(m):
        @device.kernel()
        def steps(x: GMTensor, y: GMTensor, z: GMTensor):
            a, b = Tensor(DT.half, [32, 64]), Tensor(DT.half, [64, 48])
            left, right = DBuff(DT.half, [32, 32], Position.L0A), DBuff(DT.half, [48, 32], Position.L0B)
            c = Tensor(DT.float, [32, 48], Position.L0C)
            with auto_sync():
                a <<= x
                b <<= y
                for i in range(2):
                    left[i] <<= a[:, i * 32 : i * 32 + 32]
                    l1_to_l0(right[i], b[i * 32 : i * 32 + 32, :].T, 32, 48, 64, 48)
                    mmad(c, left[i], right[i], M=m, is_init=i == 0)
                z <<= c
            return z

        return steps

    x, y = integers(32, 64), integers(64, 48)
    arrays = stored(x, DT.half), stored(y, DT.half), np.zeros((32, 48), np.float32)
    np.testing.assert_array_equal(run(by_hand(None), *arrays), x @ y)
    (finding,) = findings(by_hand(1), *arrays)
    assert finding.code == "unsupported" and "GEMV" in finding.message


@both
@pytest.mark.parametrize(
    ("split", "words"),
    [
        ({"splitn": 8}, "splitn is 8"),
        ({"splitk": 24}, "splitk is 24"),
        ({"splitk": 0}, "splitk is 0"),
        ({"splitk": -32}, "splitk is -32"),
        ({"splitk": 32, "splitn": 32}, "not both"),
    ],
)
def test_a_split_that_cuts_a_fractal_is_refused(device, split, words):
    (finding,) = problems(product(device, **split))
    assert words in finding.message and source_of(finding).startswith("matmul(")


@both
def test_a_piece_must_fit_l0(device):
    (finding,) = problems(product(device, tile=176), 128, 32, 176)
    assert (finding.code, finding.help) == ("capacity", "pass splitk=128")
    check(device, (128, 32, 176), tile=176, splitk=128)


def test_operands_that_the_cube_lacks_are_refused():
    (finding,) = problems(product(a2, DT.uint8), dtype=np.uint8)
    assert (finding.code, finding.message) == ("unsupported", "the cube of a2 cannot multiply uint8 by uint8")


def around(device, body, k=64):
    """The findings of `body`, given loaded [32, 64] operands of which k columns are valid."""

    @device.kernel()
    def frame(x: GMTensor, z: GMTensor):
        a, b, c = (
            Tensor(DT.half, [32, 64]),
            Tensor(DT.half, [32, 64]),
            Tensor(DT.float, [64, 32], Position.L0C),
        )
        with auto_sync():
            a <<= x
            b <<= x
            func(body)(a, b, c, z)
        return z

    return findings(frame, np.ones((32, k), np.float16), np.zeros((32, 32), np.float32))


@both
@pytest.mark.parametrize(
    ("first", "second", "words"),
    [
        ({}, {"is_init": False}, None),
        ({"is_init": False}, {"is_init": False}, "before any matmul"),
        ({"m": 16}, {"m": 32, "is_init": False}, "began with 16"),
    ],
)
def test_an_accumulator_must_be_started_alike(device, first, second, words):
    def body(a, b, c, z):
        matmul(c, a, b, **first)
        matmul(c, a, b, **second)
        z <<= c

    found = around(device, body)
    assert (found[0].code == "accumulator" and words in found[0].message) if words else not found


@both
def test_adding_to_a_result_that_was_copied_out(device):
    def body(a, b, c, z):
        for tile in range(2):
            matmul(c, a, b, is_init=tile == 0)
            z <<= c
            bar_fix()

    (finding,) = around(device, body)
    assert (finding.code, source_of(finding.related[0])) == ("accumulator", "z <<= c")


@both
@pytest.mark.parametrize(("row", "codes"), [(0, []), (32, ["accumulator"])])
def test_a_result_starts_at_row_zero(device, row, codes):
    def body(a, b, c, z):
        matmul(c[row : row + 32, :], a, b)
        z <<= c[row : row + 32, :]

    assert [finding.code for finding in around(device, body)] == codes


@both
@pytest.mark.parametrize(("height", "code"), [(32, None), (64, "accumulator"), (16, "bounds")])
def test_m_src_is_the_height_of_the_result(device, height, code):
    def body(a, b, c, z):
        matmul(c, a, b)
        l0c_to_gm_nz2nd(z, c, M_src=height)

    found = around(device, body)
    assert code in [finding.code for finding in found] if code else not found


@both
@pytest.mark.parametrize(("k", "is_filled", "is_clean"), [(40, 0, 1), (48, 0, 1), (64, 0, 0), (64, 1, 1)])
def test_a_tail_along_k_must_be_left_out_or_zeroed(device, k, is_filled, is_clean):
    def body(a, b, c, z):
        for tile in (a, b) if is_filled else ():
            set_constant_to_l1(tile[:, 48:64], 0.0)
        matmul(c, a, b, k=k)
        z <<= c

    assert [finding.code for finding in around(device, body, k=40)] == ([] if is_clean else ["uninitialized"])


@both
def test_columns_beyond_n_are_undefined(device):
    def body(a, b, c, z):
        matmul(c, a, b, n=20)
        z <<= c

    (finding,) = around(device, body)
    assert finding.code == "uninitialized" and "384 of the 1024" in finding.message


@both
def test_an_empty_matmul_does_nothing(device):
    def body(a, b, c, z):
        matmul(c, a, b)
        for sizes in ({"m": Var(0)}, {"n": Var(0)}, {"k": Var(0), "splitk": 32}):
            matmul(c, a, b, is_init=False, **sizes)
        z <<= c

    assert around(device, body) == []


@both
@pytest.mark.parametrize("work", [lambda a, b, c, z: matmul(c, a, b), lambda a, *_: set_constant_to_l1(a, 0)])
def test_cube_work_under_a_test_of_the_lane(device, work):
    def body(a, b, c, z):
        is_first = 1 if GetSubBlockIdx() == 0 else 0
        if is_first:
            work(a, b, c, z)
        matmul(c, a, b)
        z <<= c

    assert any("lane's number" in finding.message for finding in around(device, body))
