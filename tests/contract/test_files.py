"""Contract files as people save them, and as `answer` edits them."""

import pytest
import yaml

from cannbot.contract.document import Document
from cannbot.contract.editing import answered, load
from cannbot.contract.fields import read_contract
from cannbot.contract.questions import review
from cannbot.diagnostics import UsageError

CLEAN = """\
version: 1
name: linear_gelu
formula: F.gelu(x.float() @ w.float().T + bias).half()
device: a5
topology: cube-vec
inputs:
  x: {dtype: float16, shape: [M, K]}
  w: {dtype: float16, shape: [N, K], layout: row-major}   # the default; or column-major
  bias: {dtype: float32, shape: [N], broadcast: rows, staging: kernel}
scalars: {}                       # name: {dtype, value}
outputs:
  y: {dtype: float16, shape: [M, N]}
dims: {M: 512, N: 768, K: 256}    # the typical size
tails: {M: 1, N: 1, K: 16}        # each is any multiple of this; one left out is fixed
reduction_axes: [K]
casts: {accumulate: float32, post: float32}
accumulation: replace             # or atomic_add
assumptions: []
"""


def fields_of(document):
    return {key: value for key, value in vars(read_contract(document)).items() if key != "document"}


def test_a_full_contract_is_settled():
    result = review(read_contract(Document(CLEAN, "c.yaml")))
    assert (result.questions, result.contradictions, result.derived) == ([], [], {})


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n").encode(),
        ("# 线性层加激活\n" + CLEAN).encode("gb18030"),
        ("---\n" + CLEAN).encode(),
        CLEAN.replace("float16", "FP16").replace("a5", "A5").replace("cube-vec", "Cube->Vec").encode(),
        CLEAN.replace("dtype: float32", "dtype: torch.float").replace("512", '"512"').encode(),
        CLEAN.replace("[M, K]", '"M,K"').replace("[N]", "N").replace("[K]", "K").encode(),
        yaml.safe_dump(yaml.safe_load(CLEAN), sort_keys=False).encode(),
    ],
)
def test_files_as_people_save_them_read_like_the_clean_one(saved, tmp_path):
    (tmp_path / "c.yaml").write_bytes(saved)
    assert fields_of(load(tmp_path / "c.yaml")) == fields_of(Document(CLEAN, "c.yaml"))


LAUGHS = "a: &a [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"{name}: &{name} [{', '.join([f'*{earlier}'] * 9)}]\n"
    for earlier, name in zip("abcdefgh", "bcdefghi", strict=True)
)


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        (CLEAN.replace("topology", "topolgy"), 5, "did you mean `topology`?"),
        (CLEAN.replace("staging", "stagin"), 9, "unknown key `inputs.bias.stagin`"),
        (CLEAN + "device: a2\n", 19, "`device` is given twice"),
        (CLEAN.replace("K: 256", "K: 256, K: 3"), 13, "`dims.K` is given twice"),
        (CLEAN.replace("float32, shape", "flaot32, shape"), 9, "did you mean `float32`?"),
        (CLEAN.replace("512", "0"), 13, "whole number"),
        (CLEAN.replace("version: 1", "version: 2\nfuture: 1"), 1, "version 1"),
        (CLEAN.replace("  x: {", "\tx: {"), 7, "not valid YAML"),
        (CLEAN.replace("a5", "!!python/object/apply:os.getcwd []"), 4, "single value"),
        (CLEAN + "x: " + "[" * 50_000, 19, "nest"),
        (CLEAN + "x: &x [*x]\n", 19, "nest"),
        (LAUGHS, 5, "aliases expanded"),
        ("- a list\n", 1, "mapping"),
    ],
    ids=range(13),
)
def test_bad_files_are_refused_at_their_line(text, line, words):
    with pytest.raises(UsageError) as caught:
        read_contract(Document(text, "c.yaml"))
    assert caught.value.site.line == line
    assert words in f"{caught.value.message} {caught.value.help}"


@pytest.mark.parametrize(
    ("old", "new", "field", "line"),
    [
        ("shape: [N, K]", "shape: [K, N]", "formula", 3),
        ("cube-vec", "cube-only", "topology", 5),
        ("cube-vec", "vec-cube", "topology", 5),
        (
            "a5\ntopology: cube-vec\ninputs:\n  x: {dtype: float16",
            "a2\ninputs:\n  x: {dtype: e4m3",
            "inputs.x.dtype",
            6,
        ),
        ("broadcast: rows", "broadcast: columns", "inputs.bias.broadcast", 9),
        ("y: {dtype: float16", "y: {dtype: float32", "outputs.y.dtype", 12),
        ("shape: [M, N]", "shape: [N, M]", "outputs.y.shape", 12),
        ("reduction_axes: [K]", "reduction_axes: [N]", "reduction_axes", 15),
        ("K: 256", "K: 250", "dims.K", 13),
        ("N: 1, K: 16", "P: 1", "tails.P", 14),
        ("+ bias", "+ bais", "formula", 3),
        ("F.gelu", "F.conv1d", "formula", 3),
    ],
)
def test_a_contradiction_names_its_field(old, new, field, line):
    first = review(read_contract(Document(CLEAN.replace(old, new), "c.yaml"))).contradictions[0]
    assert (first.message.split("`")[1], first.line) == (field, line)


BLOCKS = """\
# 契约
formula: x * scale  # the whole job
inputs:
  x:
    dtype: float32
    shape:
      - M  # rows
      - N
  # a comment between entries
  scale:
    dtype: float32
dims:
  M: 8  # few
  N: 64
device:
assumptions:
  - {field: dims.M, value: 8, why: a guess}
  - {field: other, value: 1, why: stays}  # kept
# the end
"""


@pytest.mark.parametrize(
    ("field", "text", "value"),
    [
        ("device", "A2", "a2"),
        ("dims.M", "16", 16),
        ("dims", "M=4,N=32", {"M": 4, "N": 32}),
        ("inputs.x.shape", "[N, M]", ["N", "M"]),
        ("inputs.scale.shape", "b", ["M", 1]),
        ("tails", "all", {"M": 1, "N": 1}),
        ("tails.N", "8", 8),
        ("tolerance.atol", "1e-5", 1e-5),
        ("formula", "x * scale  # \"q\": 'r'", "x * scale  # \"q\": 'r'"),
    ],
)
def test_an_answer_sets_its_field_and_keeps_every_comment(field, text, value):
    document, result = answered(Document(BLOCKS, "c.yaml"), {field: text})
    assert result.contradictions == []
    found = data = yaml.safe_load(document.text)
    for key in field.split("."):
        found = found[key]
    assert found == value
    assert all(line[line.index("#") :] in document.text for line in BLOCKS.splitlines() if "#" in line)
    assert [each["field"] for each in data["assumptions"]] == ["dims.M", "other"][field == "dims.M" :]
