"""Vars against Python's own arithmetic."""

import math
import operator

import numpy as np
import pytest
from support import findings, run, source_of

from cannbot import a2, a5
from cannbot.a2 import *


def computing(formula, device=a2):
    """A kernel that stores formula(a, b) for each row of x."""

    @device.kernel()
    def compute(x: GMTensor, y: GMTensor):
        if GetVecIdx() == 0:
            for row in range(x.shape[0]):
                result = Var(func(formula)(Var(x[row, 0]), Var(x[row, 1])))
                result >>= y[row]
        return y

    return compute


def results(formula, pairs, dtype="i4", result="i8"):
    return run(computing(formula), np.array(pairs, dtype), np.zeros(len(pairs), result)).tolist()


PAIRS = [(a, b) for a in (-7, 0, 6, 100) for b in (-2, 1, 6)]
NAMES = ["add", "sub", "mul", "floordiv", "mod", "and", "or", "xor"]


@pytest.mark.parametrize(
    "name", [*NAMES, *(f"i{name}" for name in NAMES), "lt", "le", "gt", "ge", "eq", "ne"]
)
def test_integer_operators(name):
    op = getattr(operator, f"__{name}__")
    for dtype in ("i2", "i4", "i8"):
        assert results(op, PAIRS, dtype) == [op(a, b) for a, b in PAIRS]
    assert results(lambda a, b: op(9, b), PAIRS) == [op(9, b) for _, b in PAIRS]


@pytest.mark.parametrize(
    ("formula", "reference"),
    [
        (lambda a, b: a / b, operator.floordiv),
        (CeilDiv, lambda a, b: math.ceil(a / b)),
        (Min, min),
        (Max, max),
        (lambda a, b: abs(a) - (-b) + ~a, lambda a, b: math.fabs(a) + b - a - 1),
        (lambda a, b: (a << 3) + (a >> 1), lambda a, b: a * 8 + a // 2),
        (lambda a, b: Align16(a) + Align128(b), lambda a, b: math.ceil(a / 16) * 16 + (b > 0) * 128),
        (lambda a, b: var_mod(var_mul(var_add(a, 1), b), 5), lambda a, b: (a + 1) * b % 5),
        (lambda a, b: var_div(var_sub(a, 1), b), lambda a, b: (a - 1) // b),
        (lambda a, b: Var(a * 0.7, DT.int), lambda a, b: int(np.float32(a) * np.float32(0.7))),
        (lambda a, b: Var(a * 3, DT.int8), lambda a, b: np.int64(a * 3).astype("i1")),
    ],
)
def test_integer_functions(formula, reference):
    def call(a, b):
        return formula(a, b)

    assert results(call, PAIRS) == [reference(a, b) for a, b in PAIRS]


@pytest.mark.parametrize("name", ["add", "sub", "mul", "floordiv", "mod", "or_", "xor", "lt", "eq"])
def test_a_signed_operand_becomes_unsigned_as_in_c(name):
    op, pairs = getattr(operator, name), [(5, 0), (2**32 - 3, 0), (2**32 - 1, 0)]
    expected = [op(a, 2**32 - 3) % 2**32 for a, _ in pairs]
    assert results(lambda a, b: op(a, -3), pairs, "u4") == expected
    assert results(lambda a, b: op(a, Var(-3)), pairs, "u4") == expected


@pytest.mark.parametrize("name", ["add", "sub", "mul", "truediv", "eq", "le"])
def test_floats_and_their_constants_are_float32(name):
    op = getattr(operator, name)
    x = np.random.default_rng(0).uniform(0.01, 1, (40, 2)).astype("f4")
    x[0] = 0.1
    assert results(op, x, "f4", "f4") == op(x[:, 0], x[:, 1]).tolist()
    assert results(lambda a, b: op(a, 0.1), x, "f4", "f4") == op(x[:, 0], np.float32(0.1)).tolist()


def test_narrow_floats_and_roots():
    assert results(lambda a, b: Var(a, DT.half), [(2049, 0)], "f4") == [2048]
    assert results(lambda a, b: Var(a, DT.bfloat16), [(259, 0)], "f4") == [260]
    assert results(lambda a, b: scalar_sqrt(a), [(2, 0)], "i4", "f4") == [np.sqrt(np.float32(2))]


@pytest.mark.parametrize(
    ("formula", "bad", "good", "words"),
    [
        (lambda a, b: a + b, (2**31 - 1, 1), (2**31 - 2, 1), "overflows int32"),
        (lambda a, b: a * b, (2**16, 2**15), (2**16, -(2**15)), "overflows int32"),
        (lambda a, b: -a, (-(2**31), 0), (2**31 - 1, 0), "overflows int32"),
        (lambda a, b: a // b, (-(2**31), -1), (-(2**31), 1), "overflows int32"),
        (lambda a, b: a // b, (1, 0), (0, 1), "division by zero"),
        (lambda a, b: a % b, (1, 0), (0, 1), "division by zero"),
        (lambda a, b: CeilDiv(a, b), (1, 0), (0, 1), "division by zero"),
        (lambda a, b: a << b, (1, 32), (1, 31), "shift of a 32-bit integer"),
        (lambda a, b: a >> b, (1, -1), (1, 0), "shift of a 32-bit integer"),
        (lambda a, b: scalar_sqrt(a), (-1, 0), (0, 0), "square root"),
        (lambda a, b: Var(a * 1e9, DT.int), (3, 0), (2, 0), "cannot be converted"),
    ],
)
def test_scalar_faults_and_their_clean_twins(formula, bad, good, words):
    (finding,) = findings(computing(formula), np.array([bad], "i4"), np.zeros(1, "i8"))
    assert finding.code == "scalar-fault" and words in finding.message and words in source_of(finding)
    assert findings(computing(formula), np.array([good], "i4"), np.zeros(1, "i8")) == []


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        (lambda a, b: a / 2.0, "cannot mix"),
        (lambda a, b: a % 2.0, "`%` needs integers"),
        (lambda a, b: min(a, b), "Python cannot test"),
        (lambda a, b: [1, 2][a], "Python needs a number"),
        (lambda a, b: Var("1"), "not str"),
    ],
)
def test_what_a_var_cannot_do(formula, words):
    (finding,) = findings(computing(formula), np.ones((1, 2), "i4"), np.zeros(1, "i8"))
    assert finding.code == "type-error" and words in finding.message


@pytest.mark.parametrize("device", [a2, a5], ids=["a2", "a5"])
def test_scalars_pass_through_ub(device):
    @device.kernel(mode="vec")
    def reverse(x: GMTensor, y: GMTensor):
        source, target = Tensor(DT.half, [1, 16], Position.UB), Tensor(DT.float, [1, 16], Position.UB)
        value = Var(0.0)
        source <<= x
        bar_all()
        for i in range(5):
            value.GetValueFrom(source[4 - i])
            (value + GetVecIdx()).SetValueTo(target[i])
        bar_all()
        y[GetVecIdx(), :] <<= target
        return y

    x = np.array([1.5, -2, 3, 0.25, 9], "f2")
    np.testing.assert_array_equal(run(reverse, x, np.zeros((4, 5), "f4"), cores=2), x[::-1] + np.c_[0:4])


@pytest.mark.parametrize("is_set", [True, False])
@pytest.mark.parametrize("use", ["branch", "address", "loop bound", "reaches"])
def test_an_undefined_scalar_may_not_be_acted_on(use, is_set):
    def formula(a, b):
        cell = Tensor(DT.int, [1, 8], Position.UB)
        if is_set:
            a >>= cell
        value = Var(cell) * 2
        if use == "branch":
            if value > 0:
                b += 1
        elif use == "address":
            b >>= cell[value]
        elif use == "loop bound":
            for _ in range(value):
                b += 1
        return value if use == "reaches" else b

    found = findings(computing(formula), np.ones((1, 2), "i4"), np.zeros(1, "i8"))
    assert [(f.code, use in f.message) for f in found] == ([] if is_set else [("uninitialized", True)])


@pytest.mark.parametrize("is_store", [False, True])
def test_a_gm_element_is_checked_against_each_axis(is_store):
    @kernel()
    def touch(x: GMTensor, col: Var):
        value = Var(0)
        if GetVecIdx() == 0:
            if is_store:
                value >>= x[0, col]
            else:
                value <<= x[0, col]
                sim_print(value)

    assert findings(touch, np.zeros((2, 3), "i4"), 2) == []
    (finding,) = findings(touch, np.zeros((2, 3), "i4"), 3)
    assert finding.message == "`x[0, 3]` lies outside its shape [2, 3]"


def test_outside_a_kernel_these_are_plain_python():
    assert list(range(5, 0, -2)) == [5, 3, 1]
    assert (abs(-3), a5.abs(-2.5), abs(np.array([-1])).tolist()) == (3, 2.5, [1])
    assert (CeilDiv(7, 2), Min(1, 2), Align32(33), scalar_sqrt(9)) == (4, 1, 64, 3.0)
