import math
import runpy

import pytest

from cannbot.diagnostics import Fault, UsageError

torch = pytest.importorskip("torch")

from cannbot.contract.intake.torch_file import read_torch_file  # noqa: E402

HEADER = "import math, torch; from torch import nn, rand; import torch.nn.functional as F\n"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "task.py"


def read(path, text):
    path.write_text(HEADER + text)
    return read_torch_file(path)


def function(parameters, body, inputs=None):
    """Its body starts on line 3 of the file."""
    lines = [f"def f({parameters}):", *(f"    {line}" for line in body.split("; "))]
    return "\n".join([*lines, f"def get_inputs(): return [{inputs}]" if inputs else ""])


def module(layers, inputs=None):
    return (
        "class Model(nn.Sequential):\n"
        f"    def __init__(self): super().__init__({layers})\n"
        "    def forward(self, x): return super().forward(x)\n"
    ) + (f"def get_inputs(): return [{inputs}]" if inputs else "")


def shapes(found):
    return {name: kind and " ".join(map(str, kind.shape)) for name, kind in found.inputs.items()}


def run_formula(found, tensors, dims):
    names = {"torch": torch, "F": torch.nn.functional, "math": math, **dims, **tensors}
    exec(found.formula, names)
    return names["y"] if "y" in names else (names["y0"], names["y1"])


@pytest.mark.parametrize(
    ("parameters", "body", "inputs"),
    [
        ("a, b", "return (a - (b - 1)) / (2 / -a) ** 2 - (-2) ** (a > b).int()", "rand(4, 4), rand(4, 4)"),
        ("x, w", "x = x.half(); r = x; x += w; x.relu_(); F.silu(x, True); return r", "rand(6, 8), rand(8)"),
        ("x", "kept = x.clone(); x.mul_(2); return x - kept", "rand(6, 8)"),
        ("x", "a, b = x.chunk(2, dim=-1); return F.silu(a) * b", "rand(6, 8)"),
        ("x", "top, where = x.topk(4); return top, where", "rand(6, 8)"),
        ("x", "return x[:, 1:] - x.narrow(1, 0, x.size(1) - 1)", "rand(6, 8)"),
        ("x", "b, t, c = x.shape; return x.view(b, t, 4, c // 4).sum(2).view(b * t, -1)", "rand(4, 8, 16)"),
        ("x, y", "return torch.cat([x, y], 1).sum(0) / len(x) * x.size(1)**-0.5", "rand(6, 8), rand(6, 8)"),
        ("x", "import numpy; return x / numpy.sqrt(x.size(1))", "rand(6, 8)"),
        ("float, nn", "return float * nn", "rand(6, 8), rand(8)"),
        ("x, w", "return x.flatten(1) @ w", "rand(6, 3, 4), rand(12, 5)"),
        ("x", "return x * 2 if x.shape[1] == 17 else x * 3", "rand(6, 8)"),
        (
            "q, k, v",
            "s = q @ k.mT / math.sqrt(q.size(-1)); keep = torch.ones(s.shape[1:], device=q.device).tril(); "
            "return s.masked_fill(keep == 0, -math.inf).softmax(-1) @ v",
            "rand(4, 8, 8), rand(4, 8, 8), rand(4, 8, 8)",
        ),
    ],
)  # fmt: skip
def test_the_formula_equals_the_function_at_other_sizes(path, parameters, body, inputs):
    found = read(path, function(parameters, body, inputs))
    dims = {
        name: size if name in found.fixed_dims else 2 * size + 1 + 2 * index
        for index, (name, size) in enumerate(found.dims.items())
    }
    torch.manual_seed(0)
    tensors = {
        name: torch.randn([eval(str(size), {}, dims) for size in kind.shape])
        for name, kind in found.inputs.items()
    }
    expected = runpy.run_path(str(path))["f"](*(tensor.clone() for tensor in tensors.values()))
    torch.testing.assert_close(run_formula(found, tensors, dims), expected)


@pytest.mark.parametrize("inputs", ["rand(5, 8)", None])
def test_the_formula_equals_the_module(path, inputs):
    layers = "nn.Linear(8, 8), nn.BatchNorm1d(8), nn.ReLU(True), nn.Dropout(), nn.GroupNorm(2, 8), "
    found = read(
        path, module(layers + "nn.Linear(8, 4, False), nn.BatchNorm1d(4).eval(), nn.LayerNorm(4)", inputs)
    )
    torch.manual_seed(0)
    model = runpy.run_path(str(path))["Model"]()
    model[3].eval()
    tensors = {"x": torch.randn(7, 8)}
    for name, weight in model.state_dict().items():
        if weight.dim():
            tensors["layer" + name.replace(".", "_")] = weight.uniform_(0.5, 1).clone()
    assert set(found.inputs) == set(tensors) - {"layer1_running_mean", "layer1_running_var"}
    torch.testing.assert_close(run_formula(found, tensors, found.dims), model(tensors["x"]))
    assert [value for _, value, _ in found.assumptions] == [
        "batch_norm uses the batch's own statistics",
        "dropout removed",
        "batch_norm uses running statistics",
    ]
    assert found.ranges == {"layer6_running_var": (0.01, 1.0)}


def test_a_task_with_constructor_arguments(path):
    found = read(
        path,
        """
import torch_npu

class Model(nn.Module):
    def __init__(self, width, slope):
        super().__init__()
        self.linear, self.slope = nn.Linear(width, width).to("npu:0", torch.half).npu(), slope

    def forward(self, x, gain, unused):
        return F.leaky_relu(self.linear(x), self.slope) * gain

def get_init_inputs(): return [64, 0.2]
def get_inputs(): return [rand(64, 64, device=torch.device("npu")).half().cuda(), 1.5, rand(2)]
""",
    )
    assert found.formula.splitlines() == [
        "activated = F.leaky_relu(F.linear(x, linear_weight, linear_bias), negative_slope=0.2)",
        "y = activated * 1.5",
    ]
    assert shapes(found) == {"x": "M K", "linear_weight": "N K", "linear_bias": "N"}
    assert {kind.dtype for kind in found.inputs.values()} == {"float16"}
    assert (found.name, found.dims, found.fixed_dims) == ("task", {"M": 64, "K": 64, "N": 64}, set())
    assert [value for _, value, _ in found.assumptions] == ["gain = 1.5", "unused left out"]


@pytest.mark.parametrize(
    ("parameters", "body", "inputs", "expected"),
    [
        ("a, b", "return a.T @ b", "rand(8, 8), rand(8, 8)", {"a": "K M", "b": "K N"}),
        ("A, B", "return A.bmm(B)", "*[rand(8, 8, 8)] * 2", {"A": "batch M K", "B": "batch K N"}),
        ("x, y", "return x + y", "rand(8, 8), rand(8, 1)", {"x": "M N", "y_in": "M 1"}),
        (
            "q, k, v",
            "return F.scaled_dot_product_attention(q, k, v)",
            "*[rand(8, 8, 8, 8)] * 3",
            {"q": "B H L D", "k": "B H S D", "v": "B H S E"},
        ),
    ],
)
def test_operations_tie_dimensions_and_equal_sizes_do_not(path, parameters, body, inputs, expected):
    found = read(path, function(parameters, body, inputs))
    assert (shapes(found), found.fixed_dims) == (expected, set())


@pytest.mark.parametrize(
    ("body", "fixed"),
    [
        ("return F.group_norm(x, 4)", {"N"}),
        ("return x.view(x.size(0), 4, 4)", {"N"}),
        ("return x if x.size(0) > 8 else -x", {"M"}),
        ("return x if x.size(0) == 100 else -x", {"M"}),
        ("return F.layer_norm(x, (16,))", set()),
        ("return x.view(x.size(0), 1, -1) / x.size(1)", set()),
    ],
)
def test_literals_fix_dimensions(path, body, fixed):
    assert read(path, function("x", body, "rand(16, 16)")).fixed_dims == fixed


@pytest.mark.parametrize(
    ("body", "second", "ranges"),
    [
        ("return torch.log(x.T + 1e-6) + torch.sqrt(z * z)", "rand(4)", {"x": (0.01, 1.0)}),
        ("return x.abs().log() / z", "rand(4)", {"z": (0.01, 1.0)}),
        ("return x.gather(1, z)", "torch.zeros(4, 2).long()", {"z": (0, "N - 1")}),
        ("return F.embedding(z, x)", "torch.randint(2, (3,))", {"z": (0, "V - 1")}),
        ("return x * z", "torch.randint(-3, 4, (4,)).float()", {"z": (-3, 3)}),
    ],
)
def test_ranges_keep_the_formula_defined(path, body, second, ranges):
    assert read(path, function("x, z", body, f"rand(4, 4), {second}")).ranges == ranges


@pytest.mark.parametrize("decorator", ["torch.compile", "torch.compile(dynamic=True)", "torch.jit.script"])
def test_compiling_changes_nothing(path, decorator):
    text = f"TWO = torch.tensor(2.0).item()\n@{decorator}\n" + function("x", "return x * TWO", "rand(4)")
    assert read(path, text).formula == "y = x * 2.0"


def test_the_input_group_that_says_most_is_read(path):
    groups = "def get_input_groups(): return [[rand(1, 900)], [rand(3, 5)], [rand(2, 2)]]"
    found = read(path, module("nn.Tanh()") + groups)
    assert found.dims == {"M": 3, "N": 5}
    assert found.assumptions[0][:2] == ("dims", "input group 2 of 3")


def test_a_plain_function_has_no_types(path):
    body = "_, n = x.shape; h = x @ w; r = h; h += eps; m = n; m += 1; return r * alpha / math.sqrt(n) + m"
    found = read(path, function("x, w, alpha: float, eps=0.5", body))
    assert (found.name, found.inputs, found.scalars) == ("f", {"x": None, "w": None}, {"alpha": None})
    given = {"x": torch.randn(3, 4), "w": torch.randn(4, 5), "alpha": 2.0}
    torch.testing.assert_close(run_formula(found, given, {}), runpy.run_path(str(path))["f"](**given))


@pytest.mark.parametrize(
    ("body", "inputs", "words"),
    [
        ("x = x + 1; return x if x.sum() > 0 else -x", "rand(4, 4)", "a branch"),
        ("x = x + 1; return x if x.sum() > 0 else -x", None, "a branch"),
        ("x = x + 1; return x * x.max().item()", "rand(4, 4)", "`item`"),
        ("x = x + 1; x[0] = 0; return x", "rand(4, 4)", "assignment"),
        ("x = x + 1; x[0] = 0; return x", None, "assignment"),
        ("x = x + 1; x[0].mul_(2); return x", "rand(4, 4)", "in-place `mul`"),
        ("x = x + 1; x[0].mul_(2); return x", None, "in-place `mul`"),
        ("x = x + 1; return F.conv2d(x, x) * 2", "rand(4, 4, 4, 4)", "conv2d"),
        ("x = x + 1; return F.conv2d(x, x) * 2", None, "conv2d"),
        ("x = x + 1; x = x + torch.randn_like(x); return x * 2", "rand(4, 4)", "randn_like"),
        ("x = x + 1; x = x[x > 0]; return x * 2", "rand(4, 4)", r"\["),
        ("with torch.autocast('cpu'):;     x = x @ x; return x * 2", "rand(4, 4)", "`matmul` gives bfloat16"),
        ("import torch_npu; return torch_npu.npu_swiglu(x)", "rand(4, 4)", "npu_swiglu"),
    ],
)
def test_what_a_formula_cannot_say_is_named_at_its_line(path, body, inputs, words):
    with pytest.raises(Fault, match=words) as caught:
        read(path, function("x", body, inputs))
    assert (caught.value.code, caught.value.site.line) == ("unsupported", 4)


def test_too_many_operations_are_refused(path):
    with pytest.raises(Fault, match="limit of 500") as caught:
        read(path, function("x", "while True: x = x + 1"))
    assert (caught.value.code, caught.value.site.line) == ("limit", 3)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "no kernel, nn.Module or function"),
        ("raise SystemExit(3)", "SystemExit"),
        (function("a, b", "return a @ b", "rand(6, 3), rand(6, 3)"), r"\[6, 3\]"),
        (function("a, b", "return a", "rand(3)"), "do not fit `f`"),
        (function("a", "a + 1", "rand(3)"), "must return tensors"),
        (function("a", "return a", "rand(0, 3)"), "`a` is empty"),
        (function("a", "return a.nothing()", "rand(3)"), "AttributeError"),
        ("class Net(nn.Linear): pass", "get_init_inputs"),
    ],
)
def test_an_unusable_file_is_refused(path, text, words):
    with pytest.raises(UsageError, match=words):
        read(path, text)
