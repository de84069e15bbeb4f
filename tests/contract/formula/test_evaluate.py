import numpy as np
import pytest

from cannbot.contract.formula.evaluate import evaluate, rounded
from cannbot.contract.formula.graph import TensorType
from cannbot.contract.formula.parse import parse_formula
from cannbot.diagnostics import Fault


def graph_of(text, dtype="float16"):
    return parse_formula(text, {"x": TensorType(dtype, ("N",))}, {"scale": 3.0}, {"N": 8})


def run(text, values, dtype="float16", after=None):
    return evaluate(graph_of(text, dtype), {"x": np.array(values, dtype)}, {"N": len(values)}, after)["y"]


def test_only_written_casts_round():
    assert run("x + 1", [2048]).tolist() == [2049]
    assert run("(x + 1).half()", [2048]).tolist() == [2048]
    assert run("(x + 1).float()", [2048]).dtype == np.float64


def test_integers_wrap_at_casts_and_multiply_exactly():
    assert run("(x * 100).to(torch.int8)", [2, -2], "int32").tolist() == [-56, 56]
    assert run("x @ x", [2**30 + 1, 1], "int64") == (2**30 + 1) ** 2 + 1


def test_sizes_and_scalars_are_read_when_evaluating():
    assert run("x * scale / math.sqrt(N)", [2] * 4).tolist() == [3] * 4
    assert evaluate(graph_of("x * scale"), {"x": np.ones(1)}, {"N": 1, "scale": 5})["y"].tolist() == [5]


def test_after_sees_and_replaces_every_value():
    seen = []

    def plus_one(node, value):
        seen.append(node.op)
        return value + 1

    assert run("-x", [1], after=plus_one).tolist() == [-1]
    assert seen == ["input", "neg"]


@pytest.mark.parametrize(
    ("text", "length", "words"),
    [
        ("x.topk(4).values", 3, "k is 4"),
        ("x.view(2, -1)", 7, "N=7"),
        ("x[1:].amax()", 1, "empty axis"),
        ("x[5]", 5, "outside"),
        ("a, b = x.chunk(2); a * b", 3, "not a multiple of 2"),
        ("x[: N // 2] * x[N // 2 :]", 3, "differs"),
        ("x[x.long()]", 1, "the index 1 is outside"),
    ],
)
def test_sizes_that_the_formula_cannot_take(text, length, words):
    with pytest.raises(Fault, match=words) as caught:
        run(text, [1] * length)
    assert caught.value.code == "contract"


def test_a_tensor_too_large_is_refused_before_it_is_made():
    with pytest.raises(Fault, match="the limit is 268435456"):
        run("torch.ones(10**6, 10**6).sum() + x", [1])


def test_an_array_of_the_wrong_shape_is_refused():
    with pytest.raises(Fault, match=r"`x` has the shape \[1\], not \[8\]"):
        evaluate(graph_of("x + 1"), {"x": np.ones(1)}, {"N": 8})


@pytest.mark.parametrize(
    ("dtype", "values", "expected"),
    [
        ("float16", [65519, 65520, 2.0**-25], [65504, np.inf, 0]),
        ("bfloat16", [257, 259, 257 + 2.0**-30], [256, 260, 258]),
        ("float32", [2**24 + 1], [2**24]),
        ("float8_e4m3fn", [17, 19, -1000], [16, 20, -448]),
        ("float8_e5m2", [9, 11, 1e6], [8, 12, np.inf]),
        ("hifloat8", [1.05, 1.1], [1, 1.125]),
        ("uint8", [-1, 256, 2.9], [255, 0, 2]),
        ("bool", [0, 0.1], [False, True]),
    ],
)
def test_rounded(dtype, values, expected):
    assert rounded(np.array(values), dtype).tolist() == expected
