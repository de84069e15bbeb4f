import pytest

from cannbot.contract.formula.graph import TensorType
from cannbot.contract.formula.parse import free_names, number_names, parse_formula
from cannbot.contract.formula.shapes import guess_shapes
from cannbot.diagnostics import Fault


def guess(text, **known):
    tensors = [name for name in free_names(text) if name not in number_names(text)]
    return guess_shapes(text, dict.fromkeys(tensors) | known)


@pytest.mark.parametrize(
    ("text", "best"),
    [
        ("x @ w.T", "MK NK"),
        ("F.gelu(x.float() @ w.float() + bias).half() + residual", "MK KN N MN"),
        ("F.linear(x, w, b)", "MK NK N"),
        ("F.relu(x @ w1 + b1) @ w2", "MK KN N NP"),
        ("torch.bmm(a, b)", "BMK BKN"),
        ("torch.mv(a, v)", "MK K"),
        ("torch.outer(u, v)", "M N"),
        ("torch.diag(a) @ b", "M MN"),
        ("torch.einsum('bik,bkj->bij', a, b)", "BIK BKJ"),
        ("F.scaled_dot_product_attention(q, k, v, attn_mask=m)", "BHSD BHSD BHSD SS"),
        ("(q @ k.transpose(-2, -1) / math.sqrt(D)).softmax(-1) @ v", "BHSD BHSD BHSD"),
        ("(q @ k.T).softmax(-1) @ v", "SD SD SD"),
        ("a + b", "MN MN"),
        ("x.softmax(-1)", "MN"),
        ("x.masked_fill(mask, 0).sum(2)", "BMN BMN"),
        ("F.layer_norm(x, x.shape[-1:], g, b)", "MN N N"),
        ("x * torch.rsqrt(x.pow(2).mean(-1, keepdim=True) + 1e-6) * weight", "MN N"),
        ("F.group_norm(x, 4, w, b)", "BCHW C C"),
        ("F.cross_entropy(logits, labels)", "MN M"),
    ],
)
def test_every_guess_fits_and_the_usual_one_is_first(text, best):
    guesses = guess(text)
    first = {name: shapes[0] for name, shapes in guesses.items()}
    assert list(first.values()) == [tuple(shape) for shape in best.split()]
    dtypes = {"mask": "bool", "labels": "int64"}
    for name, shapes in guesses.items():
        for shape in shapes:
            inputs = {n: TensorType(dtypes.get(n, "float32"), s) for n, s in (first | {name: shape}).items()}
            assert parse_formula(text, inputs, {}, {}).outputs


def test_a_bias_may_broadcast_either_way():
    assert guess("x @ w.T + bias")["bias"] == [("N",), ("M", 1), ("M", "N")]


def test_known_shapes_lend_their_sizes():
    assert guess("x @ w.T + b", x=("T", 64)) == {"w": [("N", 64)], "b": [("N",), ("T", 1), ("T", "N")]}
    assert guess("x @ w", x=("M", "N"))["w"] == [("N", "P")]
    assert guess("x + y", x=("B", "S", "D"))["y"][0] == ("B", "S", "D")


def test_a_formula_that_no_shape_fits_says_why():
    with pytest.raises(Fault, match=r"cannot multiply `x` \[M, K\] and `w` \[N, K\]"):
        guess("x @ w + b", x=("M", "K"), w=("N", "K"))
    with pytest.raises(Fault, match=r"`x` \[\?, \?\] has no axis 9"):
        guess("x.sum(9)")
    with pytest.raises(Fault, match="conv2d"):
        guess("F.conv2d(x, w)")


def test_the_search_is_bounded():
    with pytest.raises(Fault, match="no axis 9"):
        guess("(" + " + ".join(f"t{number}" for number in range(30)) + ").sum(9)")
