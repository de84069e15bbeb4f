"""Only what the formula leaves open is asked."""

from pathlib import Path

import pytest

from cannbot.contract import editing
from cannbot.contract.request import read_request

HALVES = ["x:fp16:M,K", "w:fp16:N,K"]
ALWAYS = {"device", "dims", "tails", "accumulation"}


def drafted(formula, inputs):
    options = {"scalars": {}, "dims": {}, "name": None, "device": None, "output": Path("c.yaml")}
    return editing.completed(editing.draft(*read_request(formula, None, inputs, **options), "c.yaml"))


@pytest.mark.parametrize(
    ("formula", "inputs", "asked", "topology"),
    [
        ("x + y", ["x:fp32:M,N", "y:fp32:M,N"], {}, "vec-only"),
        ("x.softmax(-1)", ["x:fp16:M,N"], {}, "vec-only"),
        ("x * alpha", ["x:fp32:M,N"], {"scalars.alpha.value": ["0.5", "1.0"]}, "vec-only"),
        ("x @ w.T", HALVES, {"outputs.y.dtype": ["float16", "float32"]}, "cube-only"),
        ("(x.float() @ w.float().T).abs().half()", HALVES, {}, "cube-vec"),
        ("(x @ w.T).exp().half()", HALVES, {"casts.post": ["float32", "float16"]}, "cube-vec"),
        ("(x.exp().float() @ w.float().T).half()", HALVES, {}, "vec-cube"),
        (
            "(x.float() @ w.float().T + b).relu().half()",
            [*HALVES, "b:fp32"],
            {"inputs.b.shape": ["[N]", "[M, 1]", "[M, N]"], "inputs.b.staging": ["kernel", "caller"]},
            "cube-only",
        ),
        (
            "F.scaled_dot_product_attention(q, k, v).half()",
            [f"{name}:fp16:B,S,D" for name in "qkv"],
            {"topology": ["cube-vec-cube-vec", "cube-vec-cube", "vec-cube-vec-cube"]},
            "cube-vec-cube-vec",
        ),
    ],
)
def test_the_questions_and_their_alternatives(formula, inputs, asked, topology):
    _, result = drafted(formula, inputs)
    questions = {question.field: question.options for question in result.questions}
    assert set(questions) >= ALWAYS
    assert {field: options for field, options in questions.items() if field not in ALWAYS} == asked
    assert result.guessed.topology == topology


@pytest.mark.parametrize(
    "formula",
    [
        "F.gelu(x @ w.T + bias)",
        "F.layer_norm(x, (N,), g, b)",
        "a, b = x.chunk(2, -1); y = F.silu(a) * b",
        "x.topk(k)",
    ],
)
@pytest.mark.parametrize("place", [0, -1])
def test_answering_each_question_with_an_option_settles_the_contract(formula, place):
    document, result = drafted(formula, [])
    for _ in range(20):
        if result.questions:
            question = result.questions[0]
            document, result = editing.answered(document, {question.field: question.options[place]})
            assert result.contradictions == []
    assert result.questions == []


def test_a_broadcast_settles_the_shape():
    document, _ = drafted("x + b", ["x:fp32:M,N", "b:fp32"])
    _, result = editing.answered(document, {"inputs.b.broadcast": "columns"})
    assert result.guessed.inputs["b"].shape == ("M", 1)
    assert "inputs.b.shape" not in [question.field for question in result.questions]
