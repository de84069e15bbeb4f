import importlib.util
import subprocess
import sys

import pytest

from cannbot.contract.intake.read import read_source
from cannbot.diagnostics import UsageError

KERNEL = """
raise RuntimeError("这个文件不该运行")

@kernel()
def scale_kernel(x: GMTensor, z: GMTensor, w: GMTensor, total: GMTensor, M: Var, alpha: Var):
    def helper():
        return w
    return z, total
"""


def save(folder, text, encoding="utf-8"):
    folder.mkdir(exist_ok=True)
    path = folder / "k.py"
    path.write_bytes(text.encode(encoding))
    return path


def test_parameters_are_sorted_by_role_without_running_the_file(tmp_path):
    found = read_source(save(tmp_path, KERNEL))
    assert (found.name, found.formula, found.device) == ("scale_kernel", None, None)
    assert list(found.inputs.items()) == [("x", None), ("w", None)]
    assert list(found.outputs) == ["z", "total"]
    assert list(found.scalars) == ["M", "alpha"]


@pytest.mark.parametrize(
    ("imports", "folder", "device", "why"),
    [
        ("from cannbot.a5 import *", "a2", "a5", "cannbot.a5"),
        ("from easyasc.a2 import *", "src", "a2", "easyasc.a2"),
        ("from cannbot import a2", "src", "a2", "cannbot.a2"),
        ("import cannbot.a5 as lang", "src", "a5", "cannbot.a5"),
        ("from mine.a2 import *", "A5", "a5", "folder"),
    ],
)
def test_the_device_is_an_assumption(tmp_path, imports, folder, device, why):
    found = read_source(save(tmp_path / folder, imports + KERNEL))
    ((field, value, reason),) = found.assumptions
    assert (found.device, field, value) == (device, "device", device)
    assert why in reason


def test_the_last_of_several_kernels_is_read(tmp_path):
    found = read_source(
        save(tmp_path, KERNEL + "@a2.kernel\ndef copy(a, b, n):\n    b[:n] <<= a[:n]\n    return b")
    )
    assert (found.name, [*found.inputs], [*found.outputs], [*found.scalars]) == ("copy", ["a"], ["b"], ["n"])
    assert "scale_kernel, copy" in found.assumptions[0][2]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_any_way_of_saving_reads_alike(tmp_path, encoding):
    clean = read_source(save(tmp_path, KERNEL))
    assert read_source(save(tmp_path, KERNEL.replace("\n", "\r\n"), encoding)) == clean


@pytest.mark.parametrize(
    ("text", "words", "line"),
    [
        ("x = 1\ndef f(:\n", "syntax error", 2),
        ("", "no kernel, nn.Module or function", None),
        ("x = " + "-" * 100_000 + "1", "nested too deeply", None),
        ("@kernel()\ndef k(x: GMTensor):\n    pass", "no output", 2),
        ("@kernel()\ndef k(x: GMTensor,\n      s: str):\n    return x", "`s` is a str", 3),
    ],
    ids=["syntax", "empty", "deep", "no-output", "parameter"],
)
def test_an_unusable_file_is_refused(tmp_path, text, words, line):
    with pytest.raises(UsageError, match=words) as caught:
        read_source(save(tmp_path, text))
    assert caught.value.diagnostic().line == line


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(UsageError, match="there is no file"):
        read_source(tmp_path / "k.py")


def test_without_pytorch_the_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    with pytest.raises(UsageError) as caught:
        read_source(save(tmp_path, "def f(x):\n    return x"))
    assert "pip install 'cannbot[torch]'" in caught.value.help


def test_importing_the_reader_loads_nothing_heavy():
    code = "import sys, cannbot.contract.intake.read; print({'torch', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
