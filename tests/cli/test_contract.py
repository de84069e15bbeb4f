import os
import subprocess
import sys

import pytest
import yaml
from support import cannbot, cannbot_json

NEW = ("new", "--formula", "x @ w.T", "--input", "x:fp16:M,K", "--input", "w:fp16:N,K", "-o", "c.yaml")


def contract(*words, cwd):
    finished = cannbot("contract", *words, "--json", cwd=cwd)
    assert finished.stderr == ""
    return finished.returncode, yaml.safe_load(finished.stdout)


def test_from_open_questions_to_a_settled_contract(tmp_path):
    file = tmp_path / "c.yaml"
    status, report = contract(*NEW, cwd=tmp_path)
    assert (status, report["ok"], report["diagnostics"]) == (1, False, [])
    assert contract(*NEW, cwd=tmp_path)[0] == 2
    (tmp_path / "k.py").touch()
    status, held = cannbot_json("simulate", "k.py", "--contract", "c.yaml", cwd=tmp_path)
    assert (status, {each["code"] for each in held["diagnostics"]}) == (1, {"contract"})

    saved = ("# 注释\n" + file.read_text("utf-8")).replace("\n", "\r\n").encode("utf-8-sig")
    file.write_bytes(saved)
    for bad, expected in (("topology=vec-only", 1), ("device=a9", 2), ("devcie=a2", 2), ("device", 2)):
        assert contract("answer", "c.yaml", "dims.M=8", bad, cwd=tmp_path)[0] == expected
        assert file.read_bytes() == saved

    answers = [f"{question['field']}={question['default']}" for question in report["questions"]]
    assert contract("answer", "c.yaml", *answers, cwd=tmp_path)[0] == 0
    assert contract("check", "c.yaml", cwd=tmp_path)[1]["questions"] == []
    assert file.read_bytes().startswith("# 注释\r\n".encode("utf-8-sig"))
    assert sorted(path.name for path in tmp_path.iterdir()) == ["c.yaml", "k.py"]


def test_assume_prints_the_block_and_records_each_guess(tmp_path):
    finished = cannbot("contract", *NEW, "--assume", "--dim", "M=100", cwd=tmp_path)
    assert finished.returncode == 0
    assert "5 questions are open" in finished.stdout
    assert "(b) atomic_add" in finished.stdout
    written = yaml.safe_load((tmp_path / "c.yaml").read_text("utf-8"))
    assert (written["tails"], written["dims"]["M"]) == ({"M": 1, "K": 1, "N": 1}, 100)
    reasons = {each["field"]: each["why"] for each in written["assumptions"]}
    assert all(reasons[field] for field in ("device", "dims", "tails", "accumulation", "outputs.y.dtype"))


def test_a_formula_is_never_executed(tmp_path):
    status, _ = contract("new", "--formula", "open('ran', 'w') or x", "-o", "c.yaml", cwd=tmp_path)
    assert status != 0
    assert list(tmp_path.iterdir()) == []


def test_at_a_terminal_the_questions_can_be_answered_on_the_spot(tmp_path):
    ours, theirs = pytest.importorskip("pty").openpty()
    os.write(ours, b"y\nb\nfp32\n\n\n\n")
    command = [sys.executable, "-m", "cannbot", "contract", *NEW]
    assert (
        subprocess.run(command, stdin=theirs, stdout=theirs, cwd=tmp_path, timeout=60, check=False).returncode
        == 0
    )
    written = yaml.safe_load((tmp_path / "c.yaml").read_text("utf-8"))
    assert (written["device"], written["outputs"]["y"]["dtype"]) == ("a5", "float32")
