"""Calls that start no child process, made in this one."""

import json
import sys
from importlib.metadata import version

import pytest

from cannbot.cli.app import main


@pytest.fixture
def call(monkeypatch, capsys):
    def command(line):
        monkeypatch.setattr(sys, "argv", ["cannbot", *line.split()])
        with pytest.raises(SystemExit) as caught:
            main()
        return caught.value.code, *capsys.readouterr()

    return command


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("simulate", "either a kernel file or --example"),
        ("simulate k.py --example add", "either a kernel file or --example"),
        ("simulate --example sofmax", "did you mean `softmax`?"),
        ("simulate --example add --device a7", "unknown device"),
        ("simulate --example add --sku 910B9", "unknown SKU"),
        ("simulate --example add --device a5 --sku 910B3", "is an a2 chip"),
        ("simulate --example add --sku 910B3 --cores 21", "use 1 to 20"),
        ("simulate --example add --cores many", "--cores"),
        ("simulate --example add --timeout 0", "--timeout must be"),
        ("simulate --example add --timeout nan", "--timeout must be"),
        ("simulate --example add --allow rase", "did you mean `race`?"),
        ("simulate --corse 2", "--corse"),
        ("simulate k.ipynb", "not a Python file"),
        ("simulat", "simulat"),
        ("explain rase", "did you mean `race`?"),
        ("devices a9", "choose from: a2, a5"),
    ],
)
def test_an_unusable_call_exits_2_in_text_and_in_json(call, line, words):
    status, out, err = call(line)
    assert (status, out) == (2, "")
    assert words in err
    status, out, err = call(f"{line} --json")
    report = json.loads(out)
    (found,) = report["diagnostics"]
    assert (status, err, report["schema"], report["ok"], found["code"]) == (2, "", 1, False, "bad-input")
    assert words in found["message"] + found["help"]


def test_version(call):
    assert call("--version") == (0, f"cannbot {version('cannbot')}\n", "")


def test_devices(call):
    a2, a5 = json.loads(call("devices --json")[1])["devices"]
    assert (a2["default_sku"], a2["memory"]["UB"], a5["memory"]["UB"] > a2["memory"]["UB"]) == (
        "910B3",
        196608,
        True,
    )
    text = call("devices A5 --sources")[1]
    assert "950PR_9589" in text
    assert "910B3" not in text


def test_explain(call):
    page = call("explain race")[1]
    assert page.startswith("# race\n\n## What it finds\n")
    assert page.count("```python") == 2
    assert json.loads(call("explain race --json")[1])["markdown"] == page
    assert "deadlock" in call("explain")[1]
