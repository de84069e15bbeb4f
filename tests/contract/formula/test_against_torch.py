"""Values, shapes and dtypes against PyTorch, which runs the same text."""

import math
import random
import re
import zlib

import numpy as np
import pytest

from cannbot.contract.formula.dims import size_of
from cannbot.contract.formula.evaluate import evaluate, rounded
from cannbot.contract.formula.graph import TensorType
from cannbot.contract.formula.operations.table import OPERATIONS
from cannbot.contract.formula.parse import free_names, parse_formula
from cannbot.diagnostics import Fault

torch = pytest.importorskip("torch")
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning", "ignore::FutureWarning")

SCALARS = {"eps": 0.25, "top": 2}
TENSORS = {
    **dict.fromkeys(("x", "y", "z"), "float M N"),
    "positive": "positive M N",
    "a": "float M K",
    "w": "float N K",
    "row": "float N",
    "gain": "positive N",
    "column": "float M 1",
    "depth": "float K",
    "point": "float",
    "xs": "float B M K",
    "ws": "float B K N",
    "image": "float B N M K",
    "wide": "float M 4*N",
    "q": "float B 4 M K",
    "k": "float B 4 N K",
    "v": "float B 4 N M",
    "k2": "float B 2 N K",
    "v2": "float B 2 N M",
    "mask": "bool M N",
    "keep": "bool N",
    "i": "int M N",
    "j": "divisor M N",
    "labels": "index M",
    "picks": "index M K",
    "pixels": "index B M K",
}

UNARY = """
neg negative abs absolute floor ceil trunc fix square sign sgn exp exp2 expm1 log log2 log10 log1p sqrt rsqrt
reciprocal sin cos tan asin arcsin acos arccos atan arctan sinh cosh tanh asinh acosh atanh erf erfc sigmoid
frac logical_not isnan isinf isfinite relu round positive clone detach tril triu t flatten ravel squeeze sum
mean prod amax amin max min argmax argmin var std norm any all argsort sort diag
"""
ACTIVATIONS = """
relu relu6 leaky_relu gelu silu sigmoid tanh mish elu selu softplus softsign hardtanh hardsigmoid hardswish
logsigmoid tanhshrink normalize
"""
BINARY = """
add sub subtract mul multiply div divide true_divide pow maximum minimum max min floor_divide remainder fmod
atan2 arctan2 logaddexp hypot copysign eq ne not_equal lt less le less_equal gt greater ge greater_equal
logical_and logical_or logical_xor
"""
REDUCTIONS = "sum mean prod amax amin max min argmax argmin var std norm logsumexp any all"
LOSSES = "mse_loss l1_loss smooth_l1_loss huber_loss kl_div"
CASTS = "half bfloat16 float double short int long bool char byte"

OTHERS = """
a @ w.T | a.matmul(w.t()) | torch.linalg.matmul(xs, ws) | xs @ w.mT | depth @ ws | xs @ depth | depth @ depth
torch.mm(a, mat2=w.T) | a.mv(depth) | torch.dot(row, gain) | torch.bmm(xs, ws) | q @ ws[:, None]
F.linear(a, w) | F.linear(xs, w, bias=row) | torch.nn.functional.linear(a, depth) | torch.outer(row, depth)
row.ger(gain) | torch.addmm(row, a, w.T, beta=0.5, alpha=eps) | torch.baddbmm(x, xs, ws) | i @ j.T
torch._int_mm(i.to(torch.int8), j.to(torch.int8).T) | i.int() @ j.int().T | torch.einsum("mk,nk->mn", a, w)
torch.einsum("mk,nk", a, w) | torch.einsum("...mk,...kn->...mn", xs, ws)
torch.einsum("bhmk,bkn->bnhm", [q, ws]) | torch.einsum("mk,nk,mn->m", a, w, x) | torch.einsum("mn->n", x)
torch.einsum("mn->nm", x) | torch.einsum("m,n->mn", depth, row) | torch.einsum("ii->i", a @ a.T)
torch.einsum("...k,nk", xs, w) | torch.einsum("mn,mn->m", x, column) | torch.einsum("mn->", i.int())
image.permute(0, 2, 3, 1) | torch.permute(xs, dims=(-1, 0, 1)) | xs.transpose(0, -1) | xs.swapaxes(0, 1)
xs.swapdims(1, 2) | image.movedim(1, -1) | image.moveaxis(-1, 0) | xs.T | x.T.contiguous().view(-1) | x.cpu()
xs.reshape(B * M, K) | xs.view(-1, K) | wide.view(M, 4, -1).sum(1) + x
wide.view(M, 2, -1).view(M, -1) + wide | torch.reshape(xs, shape=(xs.size(0), -1))
xs.reshape(*xs.shape[:-1], 1, K) | x.reshape(x.shape[::-1]) | xs.view(xs.shape[:1] + (-1,)) | x.view_as(y)
x.reshape_as(y.T) | image.flatten(1, 2) | point.flatten() | wide.unflatten(1, (2, -1)) | column.squeeze(1)
column.squeeze() | x.unsqueeze(-1) | x.data | column.expand(-1, N) | row.expand(B, M, N) | row.expand_as(x)
row.broadcast_to((M, N)) | x.repeat(2, 1, K) | x.tile((2,)) | x.repeat_interleave(2, dim=1)
torch.repeat_interleave(x, K) | x.flip(0) | torch.flip(xs, [0, -1]) | x.roll(1, 1) | torch.roll(x, shifts=-2)
x.roll((1, N - 1), (0, 1)) | torch.diag(row) | row.diag(-2) | x.diag(1) | x[0] | x[-1, 1:] | x[:, :-1]
x[..., None] | x[None, :, None, ::2] | xs[..., 1, :] | x[:, 1:100] | x[:, -100:] | x[:, -2:] | x[:, : N // 2]
x[:, N // 2 :] | x[:, 1::3] | wide[:, ::2] * wide[:, 1::2] | x[:, :top] | x[:, 1:1] | wide[:, N : 2 * N] + x
wide[:, -N:] + x | w[labels] | x[:, picks] | x[:, -1 - labels] | x[:, :K] | x.narrow(1, 1, N - 1)
x.narrow(-1, -2, 2) | x.select(0, -1) | x.index_select(1, labels) | F.embedding(picks, w)
wide.chunk(4, dim=-1) | x.chunk(2) | x.chunk(3, 1) | wide.split(N, 1) | x.split(2, dim=1) | k2.unbind(1)
torch.split(wide, [N, 3 * N], dim=1) | x.split(split_size=3) | F.glu(wide) | F.glu(k2, dim=1)
torch.cat([x, a], dim=1) | torch.concat((x, y)) | torch.concatenate([x, i], axis=-1) | torch.stack([x, y], -1)
torch.stack((point, point)) | x.gather(1, picks) | torch.gather(x, dim=1, index=picks[:1]) | x + y * z - 2 / x
-x + +y | x**2 | 2**x | positive**-0.5 | x // y | x % y | i // j | i % j | i / j | i**2 | i**j
(x > 0) & (y <= z) ^ (i == j) | ~mask | ~i | ~j.abs().byte() | i & j | i << 2 | i >> 1 | mask + keep
mask * x | torch.bitwise_not(i) | i.bitwise_and(j) | i.bitwise_or(j) | i.bitwise_xor(j)
i.bitwise_left_shift(1) | i.bitwise_right_shift(2) | torch.add(x, y, alpha=2) | x.sub(y, alpha=eps)
i.div(j, rounding_mode="trunc") | x.div(y, rounding_mode="trunc") | x.div(y, rounding_mode="floor")
(x * 9).round(decimals=1) | (i / 2).round() | torch.addcmul(x, y, z, value=2) | x.addcdiv(y, positive)
torch.lerp(x, y, 0.3) | torch.special.expit(x) | torch.where(mask, x, y) | torch.where(x > 0, 1.0, i)
torch.where(keep, 1, 0) | x.where(mask, row) | x.masked_fill(keep, float("-inf")) | i.masked_fill(mask, 2.5)
x.masked_fill(mask, torch.finfo(torch.half).min) | x.clamp(-0.5, 0.5) | x.clip(max=y) | i.clamp(min=0.5)
x.clamp(1, -1) | x.clamp_min(0) | x.clamp_max(eps) | xs.tril(-1) | torch.triu(mask, diagonal=1)
x.tril(N - M) | i.clamp(max=torch.iinfo(torch.int8).max - 126) | F.gelu(x, approximate="tanh")
F.leaky_relu(x, 0.2) | F.elu(x, alpha=eps) | F.softplus(x, beta=2, threshold=3)
F.hardtanh(x, min_val=-2, max_val=0.5) | F.relu(x + 1, inplace=True) | F.dropout(x, 0.3, training=False)
F.dropout(x, p=0) | torch.dropout(x, 0.5, train=False) | abs(x) | x / math.sqrt(N) | x * x.shape[-1] ** -0.5
x * math.pi / x.numel() + x.dim() * len(x) - x.ndim | x * min(M, N) / float(K) | x[:, : int(N / 2)]
torch.ones(M, N) | torch.zeros((M, 1), dtype=torch.int32) | torch.full((N,), 3) | torch.full([2, N], eps)
torch.ones_like(i) | torch.zeros_like(x, dtype=torch.bool) | torch.full_like(x, 2) | x.new_ones(N)
torch.eye(M, N) | x.new_zeros((M, K)) | i.new_full((K,), 7) | torch.arange(N)
torch.arange(1, N, 2, device=x.device) | torch.ones(N**2) | torch.arange(N, 0, -2) | torch.arange(0, 1, 0.25)
torch.arange(N, dtype=x.dtype) | torch.arange(0.0, N) | x * torch.tensor(2.0) | torch.tensor([[1, 2], [3, 4]])
torch.as_tensor(x) | torch.scalar_tensor(2) | image.sum((1, -1)) | image.mean(dim=[0, 2], keepdim=True)
image.amax((2, 3)) | mask.sum(1) | i.sum(dtype=torch.int32) | i.mean(dtype=torch.float64) | x.max(1).values
x.min(dim=0).indices | torch.max(x, 1)[0] | i.max(1) | i.argmin(0) | x.argmax(keepdim=True) | point.sum(0)
x.var(1, unbiased=False) | x.std(dim=0, correction=0) | x.var(False) | x.norm(p=1, dim=1)
torch.norm(x, p="fro") | x.norm(float("inf"), 0) | x.norm(3, (0, 1), True) | torch.linalg.norm(x)
torch.linalg.norm(x, ord=1, dim=-1) | torch.linalg.vector_norm(x, -math.inf, dim=1)
torch.linalg.matrix_norm(xs) | x.norm(0) | x.cumsum(1) | torch.cumprod(x, dim=0) | mask.cumsum(-1) | x.topk(2)
torch.topk(x, k=top, dim=0, largest=False) | x.sort(0, descending=True) | x.argsort(dim=0)
i.sort(dim=1, descending=True, stable=True) | x.softmax(-1) | F.softmax(x * 1000, dim=0)
F.log_softmax(xs, 1) | torch.softmax(i, 1, dtype=torch.float64) | x.masked_fill(mask, -math.inf).logsumexp(1)
F.layer_norm(x, (N,), gain, row, eps) | F.layer_norm(xs, xs.shape[1:], weight=a)
F.layer_norm(x, [N], bias=row) | F.rms_norm(x, (N,), gain, eps=1e-3) | F.rms_norm(x * 1e-7, (x.size(-1),))
F.group_norm(wide, 2, eps=eps) | F.group_norm(image, N, gain, row) | F.group_norm(image, 1)
F.instance_norm(image, weight=gain, bias=row) | F.instance_norm(image, row, gain, use_input_stats=False)
F.batch_norm(image, row, gain, gain, row) | F.batch_norm(x, None, None, gain, row, training=True)
F.batch_norm(image, None, None, None, None, True, 0.1, eps) | F.normalize(x, p=1, dim=0) | F.normalize(x * 0)
F.scaled_dot_product_attention(q, k, v) | F.scaled_dot_product_attention(q, k, v, is_causal=True, scale=eps)
F.scaled_dot_product_attention(a, w, x.T) | F.scaled_dot_product_attention(q, k, v, attn_mask=mask)
F.scaled_dot_product_attention(q, k, v, x) | F.scaled_dot_product_attention(q, k, v, mask & (column > 0))
F.scaled_dot_product_attention(q, k2, v2, enable_gqa=True) | F.smooth_l1_loss(x, y, beta=0.0)
F.smooth_l1_loss(x, y, beta=2.0) | F.huber_loss(x, y, delta=0.5)
F.kl_div(x, y.relu(), reduction="batchmean") | F.kl_div(x, y, log_target=True) | F.cross_entropy(x, labels)
F.cross_entropy(x, labels, gain, ignore_index=1, reduction="sum")
F.cross_entropy(image, pixels, reduction="none")
F.cross_entropy(x, labels, gain, label_smoothing=0.1, ignore_index=0) | F.cross_entropy(row, labels[0])
F.cross_entropy(x, y.softmax(1), gain, label_smoothing=0.2) | F.nll_loss(image, pixels, gain)
F.cosine_similarity(x, y) | F.cosine_similarity(x, row, dim=0) | F.pairwise_distance(x, y, p=1)
F.triplet_margin_loss(x, y, z) | F.triplet_margin_loss(x, y, z, margin=0.5, swap=True, reduction="none")
x.to(torch.float16) | x.to(dtype=torch.bfloat16) | x.to("cpu", torch.int32) | x.type_as(i) | x.to(i)
x.to(bool) | x.type(torch.half) | (i * 100).to(torch.int8)
x.to(torch.float8_e4m3fn).double() @ y.to(torch.float8_e5m2).double().T
"""


def listed(table):
    return re.split(r" \| |\n", table.strip())


CASES = [
    *(f"torch.{name}(x * 2)" for name in UNARY.split()),
    *(f"F.{name}(x * 4)" for name in ACTIVATIONS.split()),
    *(f"x.{name}(row)" for name in BINARY.split()),
    *(f"xs.{name}(dim=1, keepdim={keep})" for name in REDUCTIONS.split() for keep in (True, False)),
    *(
        f"F.{name}(x, positive, reduction='{how}')"
        for name in LOSSES.split()
        for how in ("mean", "sum", "none")
    ),
    *(f"(positive * 20).{name}()" for name in CASTS.split()),
    *listed(OTHERS),
    "mask.any(()), mask.all(()), j ** (i - 2**62).clamp(min=-7)",
    "(i | j) + (mask | keep)",
]


def seeded(text):
    return np.random.default_rng(zlib.crc32(text.encode()))


def random_dims(rng, least=3):
    return {name: int(rng.integers(least, 8)) for name in "BMNK"}


def random_tensors(text, rng, dims, floats):
    """Floats take their dtypes from `floats`, in turn."""
    tensors, types = {}, {}
    for place, name in enumerate(name for name in free_names(text) if name in TENSORS):
        kind, *shape = TENSORS[name].split()
        size = [eval(dim, dict(dims)) for dim in shape]
        values = {
            "float": rng.normal(size=size),
            "positive": rng.uniform(0.1, 3, size),
            "bool": rng.random(size) < 0.5,
            "int": rng.integers(-5, 6, size),
            "divisor": rng.choice([-3, -2, -1, 1, 2, 3], size),
            "index": rng.integers(0, dims["N"], size),
        }[kind]
        tensors[name] = torch.as_tensor(values)
        if kind in ("float", "positive"):
            tensors[name] = tensors[name].to(getattr(torch, floats[place % len(floats)]))
        types[name] = TensorType(dtype_name(tensors[name]), tuple(shape))
    return tensors, types


def dtype_name(tensor):
    return str(tensor.dtype).removeprefix("torch.")


def run_torch(text, tensors, dims, default=torch.float32):
    *steps, last = text.split("\n")
    scope = {"torch": torch, "F": torch.nn.functional, "math": math, **SCALARS, **dims}
    scope |= {name: tensor.clone() for name, tensor in tensors.items()}
    torch.set_default_dtype(default)
    try:
        exec("\n".join(steps), scope)
        result = eval(last, scope)
    finally:
        torch.set_default_dtype(torch.float32)
    return list(result) if isinstance(result, tuple) else [result]


def assert_values(graph, text, tensors, dims):
    expected = run_torch(text, tensors, dims, default=torch.float64)
    actual = evaluate(graph, {name: tensor.numpy() for name, tensor in tensors.items()}, dims)
    for ours, node, theirs in zip(actual.values(), graph.outputs.values(), expected, strict=True):
        assert ours.shape == tuple(size_of(dim, dims) for dim in node.type.shape) == theirs.shape, text
        wide = (
            theirs.double()
            if theirs.is_floating_point()
            else theirs
            if theirs.dtype == torch.bool
            else theirs.long()
        )
        assert ours.dtype == wide.numpy().dtype, text
        np.testing.assert_allclose(ours, wide.numpy(), rtol=1e-9, atol=1e-11, err_msg=text)


def test_every_operation_has_a_case():
    used = {
        name.removeprefix("torch.") for case in CASES for name in re.findall(r"torch\.linalg\.\w+|\w+", case)
    }
    assert set(OPERATIONS) - used == {"cuda", "npu"}


@pytest.mark.parametrize("text", CASES)
def test_operation(text):
    rng = seeded(text)
    for _ in range(2):
        dims = random_dims(rng)
        tensors, types = random_tensors(text, rng, dims, ["float64"])
        assert_values(parse_formula(text, types, SCALARS, dims), text, tensors, dims)
    for dtype in ("float32", "bfloat16", "float16"):
        tensors, types = random_tensors(text, rng, dims, [dtype])
        outputs = parse_formula(text, types, SCALARS, dims).outputs.values()
        assert [node.type.dtype for node in outputs] == list(map(dtype_name, run_torch(text, tensors, dims)))


@pytest.mark.parametrize("text", CASES)
def test_a_graph_at_other_sizes_is_right_or_refuses(text):
    rng = seeded(text)
    typical = random_dims(rng)
    graph = parse_formula(text, random_tensors(text, rng, typical, ["float64"])[1], SCALARS, typical)
    for dims in (typical, *(random_dims(rng, least=1) for _ in range(4))):
        if "squeeze()" in text.replace("(x * 2)", "()") and 1 in dims.values():
            continue  # only axes declared as 1 are squeezed
        try:
            tensors, _ = random_tensors(text, rng, dims, ["float64"])
            evaluate(graph, {name: tensor.numpy() for name, tensor in tensors.items()}, dims)
        except Fault as fault:
            assert fault.code == "contract" and dims != typical
        else:
            assert_values(graph, text, tensors, dims)


DTYPES = "bool uint8 int8 int16 int32 int64 float16 bfloat16 float32 float64"
MIXES = """
x + y | x - y | x * y[0] | x[0] / y[0] | x * y[0] * 2.5 | x + 1 | x * True | x // y | x < y | x & y | x**2.0
torch.where(x > 0, x, y) | torch.where(x > 0, y[0], 1.5) | torch.cat([x, y]) | torch.maximum(x, y) | x.exp()
x.sum() | x.cumsum(0) | x.mean() | x.softmax(0) | x.clamp(min=0.5) | -x | x.relu() | F.gelu(x) | x.amax()
x[None] @ y[:, None] | x.masked_fill(y > 0, 1) | x.any() | x.logsumexp(0) | x.var() | x.prod()
"""


@pytest.mark.parametrize("text", listed(MIXES))
def test_promotion_and_refusal_for_every_pair_of_dtypes(text):
    for left in DTYPES.split():
        for right in DTYPES.split() if "y" in free_names(text) else [left]:
            dtypes = {"x": left, "y": right}
            tensors = {name: torch.ones(3, dtype=getattr(torch, dtype)) for name, dtype in dtypes.items()}
            try:
                expected = dtype_name(run_torch(text, tensors, {})[0])
            except RuntimeError:
                expected = "contract"
            try:
                graph = parse_formula(text, {name: TensorType(d, (3,)) for name, d in dtypes.items()}, {}, {})
                [actual] = [node.type.dtype for node in graph.outputs.values()]
            except Fault as fault:
                actual = fault.code
            assert actual == expected, dtypes


STEPS = """
{0} + {1} | {0} * {1} | {0} - 0.5 * {1} | {0} @ {1}.mT | {0} @ {1} | torch.maximum({0}, {1}) | {0}.tanh()
torch.where({0} > 0.123, {0}, {1}) | F.gelu({0}) | F.silu({0}) | {0}.softmax({axis}) | {0}.cumsum({axis})
{0}.sum({axis}, keepdim=True) | {0}.mean({axis}) | {0}.amax({axis}, keepdim=True) | {0}.transpose({axis}, -1)
{0}.unsqueeze({axis}) | {0}.flatten({axis}) | {0}[..., 1:] | {0}[::2] | {0}.flip({axis}) | {0}.tril()
torch.cat([{0}, {1}], {axis}) | torch.stack([{0}, {1}], {axis}) | {0}.chunk(2, {axis})[-1] | {0}[-1]
F.layer_norm({0}, {0}.shape[-1:], eps=0.1) | {0}.topk(2, {axis}).values | {0} / math.sqrt({0}.size({axis}))
{0}.reshape(-1, {0}.shape[-1]) | {0}.repeat_interleave(2, {axis}) | {0}.logsumexp({axis})
"""


def is_degenerate(step, lines, tensors, dims):
    """PyTorch also lets through an axis of a 0-d tensor, and a named size that happens to be 1."""
    operands = run_torch("\n".join([*lines, ", ".join(free_names(step))]), tensors, dims)
    return any(not operand.shape or 1 in operand.shape for operand in operands)


@pytest.mark.parametrize("seed", range(60))
def test_random_composition(seed):
    """Both sides refuse the same steps, and agree on the rest."""
    pick, rng = random.Random(seed), np.random.default_rng(seed)
    steps = listed(STEPS)
    dims = dict(zip("BMNK", pick.sample([7, 11, 13, 17], 4), strict=True))
    names, lines = ["x", "y", "a", "w", "row", "column", "xs"], []
    tensors, types = random_tensors(", ".join(names), rng, dims, ["float64"])
    for _ in range(14):
        step = pick.choice(steps).format(
            pick.choice(names[-3:]), pick.choice(names), axis=pick.randint(-2, 1)
        )
        text = "\n".join([*lines, step])
        try:
            graph = parse_formula(text, types, {}, dims)
        except Fault as fault:
            assert fault.code == "contract"
            if "same name" not in fault.help and not is_degenerate(step, lines, tensors, dims):
                with pytest.raises((RuntimeError, IndexError)):
                    run_torch(text, tensors, dims)
            continue
        [result] = run_torch(text, tensors, dims)
        if 0 < result.numel() < 20_000:
            assert_values(graph, text, tensors, dims)
            names.append(f"t{len(lines)}")
            lines.append(f"{names[-1]} = {step}")
    assert len(lines) >= 3


@pytest.mark.parametrize("dtype", ["float16", "bfloat16", "float8_e4m3fn", "float8_e5m2"])
def test_rounding_at_every_tie_and_beside_it(dtype):
    # Every float32 whose low 12 bits are zero, which includes every tie, and both of its neighbours.
    bits = (np.arange(2**20, dtype=np.uint32) << 12)[:, None] + np.array([0, 1, 2**32 - 1], np.uint32)
    values = torch.from_numpy(bits.view(np.float32))
    expected = values.to(getattr(torch, dtype)).double().numpy()
    np.testing.assert_array_equal(rounded(values.double().numpy(), dtype), expected)
