import random

import pytest

from cannbot.contract.formula.dims import names_in, normalised, size_of
from cannbot.diagnostics import Fault, UsageError


@pytest.mark.parametrize(
    ("left", "right"),
    [("N*2", "N + N"), ("(M + 1) * (M - 1)", "M*M - 1"), ("4 * N * H // H // 2", "2*N"), (" 3 * 4", 12)],
)
def test_equal_polynomials_are_spelled_alike(left, right):
    assert normalised(left) == normalised(right)


def test_a_floor_division_is_not_undone():
    assert normalised("N // 2 * 2") == "2 * (N // 2)"


def expression(pick, depth):
    if not depth:
        return pick.choice(["M", "N", "2", "3", "-4", "1"])
    sign = pick.choice(["+", "-", "*", "//", "%"])
    return f"({expression(pick, depth - 1)} {sign} {expression(pick, pick.randrange(depth))})"


def test_spelling_keeps_the_value_that_python_gives():
    pick, past_limits = random.Random(0), 0
    for _ in range(1000):
        text, dims = (
            expression(pick, pick.randint(1, 3)),
            {"M": pick.randint(1, 30), "N": pick.randint(1, 30)},
        )
        try:
            expected = eval(text, dict(dims))
            spelled = normalised(text)
        except ZeroDivisionError:
            continue
        except UsageError as error:
            assert "limit" in error.message
            past_limits += 1
            continue
        assert size_of(text, dims) == size_of(spelled, dims) == expected, text
        assert normalised(spelled) == spelled
    assert past_limits < 10


@pytest.mark.parametrize(
    "dim", ["N / 2", "1.5", "f(N)", "", "N.real", "N // 0", "N +" * 200 + "1", True, 2.0]
)
def test_anything_else_is_refused(dim):
    with pytest.raises(UsageError):
        normalised(dim)


def test_names():
    assert names_in("(N + 1) * M // N") == ["N", "M"]
    assert names_in(3) == []
    with pytest.raises(Fault, match="`M` has no size"):
        size_of("M * N", {"N": 1})
