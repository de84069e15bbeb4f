import pickle
import random
import subprocess
import sys

import numpy as np
import pytest

from cannbot.contract.formula.dims import size_of
from cannbot.contract.formula.evaluate import evaluate
from cannbot.contract.formula.graph import TensorType
from cannbot.contract.formula.operations.table import OPERATIONS
from cannbot.contract.formula.parse import free_names, number_names, parse_formula, size_names
from cannbot.diagnostics import Fault, Site, UsageError

INPUTS = {
    "x": TensorType("float16", ("M", "K")),
    "w": TensorType("float16", ("N", "K")),
    "bias": TensorType("float32", ("N",)),
    "index": TensorType("int64", ("M", "K")),
}
DIMS = {"M": 4, "N": 6, "K": 6}


def parse(text, dims=DIMS):
    return parse_formula(text, INPUTS, {"eps": 0.5, "top": 2}, dims)


def refusal(text):
    with pytest.raises(Fault) as caught:
        parse(text)
    return caught.value


def test_names():
    text = "h = F.relu(w.T @ x) / math.sqrt(D)\nh += bias\nhalf = E // 2\n"
    text += "h[:, :half].view(G, x.shape[0]).topk(k=top)"
    assert free_names(text) == ["w", "x", "D", "bias", "E", "G", "top"]
    assert size_names(text) == {"E", "G", "top"}
    assert number_names(text) == {"D", "E", "G", "top"}
    assert free_names("x = x * float('inf'); z += x; z.to(bool)") == ["x", "z"]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("x @ w.T", ["y"]),
        ("x + 1, w + 1", ["y0", "y1"]),
        ("x.topk(top)", ["y0", "y1"]),
        ("h = x * 2; out = h + 1; total = h.sum()", ["out", "total"]),
        ("rows, _ = x.shape\npeak, _ = x.max(1)", ["peak"]),
        ("h = x * 2\nunused = w * 2\nreturn h, h + 1", ["h", "y1"]),
        ("x = x * 2\nx = x + 1", ["y"]),
        ("best = x.max(1)", ["best0", "best1"]),
        ("\ufeff\r\n    h = x * 2  # 注释\r\n    z = h + 1\r\n", ["z"]),
    ],
)
def test_output_names(text, names):
    assert list(parse(text).outputs) == names


def test_an_output_never_takes_an_input_name():
    assert list(parse_formula("x + y", dict.fromkeys("xy", INPUTS["x"]), {}, {}).outputs) == ["out"]


def test_the_graph_holds_what_the_outputs_need():
    graph = pickle.loads(pickle.dumps(parse("dead = index + 1\nF.gelu(x.half() @ w.T + bias).half()")))
    assert [(node.op, node.kind, node.type.dtype, node.reduced) for node in graph.nodes[3:]] == [
        ("permute", "view", "float16", ()),
        ("matmul", "matmul", "float16", ("K",)),
        ("add", "elementwise", "float32", ()),
        ("gelu", "elementwise", "float32", ()),
        ("cast", "cast", "float16", ()),
    ]
    assert [node.text for node in graph.nodes[:5]] == ["x", "w", "bias", "w.T", "x.half() @ w.T"]
    assert list(graph.inputs) == list(INPUTS)


@pytest.mark.parametrize("dims", [DIMS, {}])
@pytest.mark.parametrize(
    ("text", "shape"),
    [
        ("x.view(M, 2, -1)", ("M", 2, "K // 2")),
        ("x.view(M, 2, -1).flatten(1)", ("M", "K")),
        ("x.flatten()", ("K * M",)),
        ("x[:, : K // 2].flatten()", ("(K // 2) * M",)),
        ("x[1:, :2]", ("M - 1", 2)),
        ("torch.cat([x[:, K // 2 :], -x[:, : K // 2]], -1)", ("M", "K")),
        ("x[:, : K // 2] * x[:, K // 2 :]", ("M", "K // 2")),
        ("a, b = x.split(K // 2, 1); a * b", ("M", "K // 2")),
        ("torch.cat([x, w])", ("M + N", "K")),
        ("x.topk(top).values", ("M", 2)),
    ],
)
def test_sizes_stay_symbolic(text, shape, dims):
    assert parse(text, dims).outputs["y"].type.shape == shape


@pytest.mark.parametrize(
    ("text", "code", "words"),
    [
        ("x @ w", "contract", "cannot multiply `x` [M, K] and `w` [N, K]: K is not N"),
        ("x + bias", "contract", "need the same name"),
        ("x + w", "contract", "cannot broadcast `x` [M, K] and `w` [N, K]"),
        ("x.float() @ w.T", "contract", "`x.float()` is float32 and `w.T` is float16"),
        ("x.to(torch.float8_e5m2) + x", "contract", "does not mix"),
        ("x.view(M, 4, -1)", "contract", "K=6"),
        ("x.topk(7)", "contract", "k is 7"),
        ("x.sum(2)", "contract", "has no axis 2"),
        ("x.softmax()", "contract", "`dim` is needed"),
        ("x.max(1).exp()", "contract", ".values"),
        ("x + bais", "contract", "did you mean `bias`"),
        ("a, b = x.chunk(3, 1)", "contract", "cannot unpack a tuple of 3"),
        ("x.shape[0]", "contract", "must be a tensor"),
        ("x * 9**9**9", "contract", "cannot compute"),
        ("F.sofmax(x, 1)", "unsupported", "did you mean `softmax`"),
        ("F.conv2d(x, w)", "unsupported", "conv2d"),
        ("x.sum(dimm=1)", "unsupported", "did you mean `dim`"),
        ("F.dropout(x, 0.5)", "unsupported", "training=False"),
        ("x[x > 0]", "unsupported", "torch.where"),
        ("x.__class__", "unsupported", "__class__"),
        ("torch.kl_div(x, x)", "unsupported", "use `F.kl_div`"),
        ("x.type()", "contract", "dtype"),
        ("print(x)", "unsupported", "`print`"),
        ("x +", "bad-input", "not valid Python"),
        ("import os", "bad-input", "not an assignment"),
        ("x[0] = 1", "bad-input", "cannot assign"),
        ("x if x > 0 else w", "bad-input", "torch.where"),
        ("[t for t in x]", "bad-input", "cannot hold"),
    ],
)
def test_a_refusal_names_its_cause_and_line(text, code, words):
    fault = refusal(f"first = x\n\n{text}")
    assert (fault.code, fault.site) == (code, Site("formula", 3))
    assert words in f"{fault.message} {fault.help}"


LIMITS = {
    "empty": ("  # nothing", "empty"),
    "length": ("x + " * 6000 + "x", "limit is 20000"),
    "brackets": ("(" * 5000 + "x" + ")" * 5000, "limit, 100"),
    "signs": ("-" * 15000 + "x", "limit, 100"),
    "chain": ("x" + ".T" * 5000, "limit, 100"),
    "nodes": ("x=-x\n" * 2001, "limit, 2000"),
    "rank": ("x" + "[None]" * 11, "limit, 12"),
    "number": ("n = M\n" + "n = n / n\n" * 50 + "x * n", "limit, 200"),
    "integer": ("x * 0x" + "f" * 9000, "64 bits"),
    "long tuple": ("t = (1,)\n" + "t = t + t\n" * 50, "limit of 2000"),
    "deep tuple": ("t = 1\n" + "t = (t,)\n" * 2000 + "torch.tensor(t)", "nested 12"),
    "size": ("x = x.flatten()\n" + "x = torch.outer(x, x).flatten()\n" * 50, "powers of 8"),
}


@pytest.mark.parametrize("name", LIMITS)
def test_limits(name):
    text, words = LIMITS[name]
    fault = refusal(text)
    assert isinstance(fault, UsageError) and words in fault.message and fault.site.file == "formula"


def test_formulas_just_inside_the_limits_are_read():
    assert len(parse("x" + ".exp()" * 48).nodes) == 49
    graph = parse("n = M\n" + "n = n + 1\n" * 190 + "torch.zeros(n) + n")
    assert evaluate(graph, {}, DIMS)["y"].tolist() == [194] * 194


ARGUMENTS = (
    "x w bias index x[0,0] (x>0) x[None] 0 1 -1 2 7 -3 0.5 None True 'mean' 'ab,cb' torch.half "
    "torch.int8 K eps top () (0,) (1,0) (K,) (x,x) (x,w) ((1,),) ... math.inf math.nan x[:0]"
)


@pytest.mark.parametrize("name", sorted(OPERATIONS))
def test_any_arguments_give_a_fault_or_the_declared_shape(name):
    pick, arguments = random.Random(name), ARGUMENTS.split()
    arrays = {name: np.ones([DIMS[dim] for dim in tensor.shape]) for name, tensor in INPUTS.items()}
    for _ in range(40):
        first = pick.choice(arguments[: pick.choice([7, 7, None])])
        text = f"{name}({', '.join([first, *pick.choices(arguments, k=pick.choice([0, 1, 1, 2, 2, 3]))])})"
        try:
            graph = parse(text)
            values = evaluate(graph, arrays, DIMS)
        except Fault as fault:
            assert fault.code in ("contract", "unsupported", "bad-input"), text
            continue
        for output, node in graph.outputs.items():
            assert values[output].shape == tuple(size_of(dim, DIMS) for dim in node.type.shape), text


def test_parsing_imports_neither_numpy_nor_torch():
    script = (
        "import sys, cannbot.contract.formula.evaluate, cannbot.contract.formula.shapes as shapes\n"
        "shapes.guess_shapes('x.exp()', {'x': None})\n"
        "print(sorted({'numpy', 'torch'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
