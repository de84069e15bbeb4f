import pytest

from cannbot.contract.formula.graph import TensorType
from cannbot.contract.intake.found import Found
from cannbot.contract.intake.read import read_source
from cannbot.diagnostics import Fault, Site, UsageError

pytest.importorskip("torch")

HUGE = """
import torch  # 交叉熵
from sizes import ROWS

class Model(torch.nn.Module):
    def forward(self, logits, labels):
        print("noise", logits)
        return torch.nn.functional.cross_entropy(logits, labels)

def get_inputs():
    return [torch.randn(ROWS, 393216, device="cuda"), torch.randint(0, 5, (ROWS,))]

if __name__ == "__main__":
    raise SystemExit(3)
"""


def test_a_file_with_terabyte_inputs_saved_on_windows(tmp_path, capfd):
    path = tmp_path / "7_Class Loss.py"
    path.write_bytes(HUGE.replace("\n", "\r\n").encode("utf-8-sig"))
    (tmp_path / "sizes.py").write_text("ROWS = 2**20")
    assert read_source(path) == Found(
        "class_loss",
        "y = F.cross_entropy(logits, labels)",
        {"logits": TensorType("float32", ("B", "C")), "labels": TensorType("int64", ("B",))},
        dims={"B": 2**20, "C": 393216},
        ranges={"labels": (0, "C - 1")},
    )
    assert capfd.readouterr() == ("", "")
    assert not (tmp_path / "__pycache__").exists()


def test_a_fault_keeps_its_kind_and_line(tmp_path):
    path = tmp_path / "m.py"
    path.write_text("import torch\nimport no_such_package\n")
    with pytest.raises(UsageError, match="no_such_package") as caught:
        read_source(path)
    assert caught.value.site == Site(str(path), 2)


def test_an_endless_file_is_stopped(tmp_path):
    path = tmp_path / "m.py"
    path.write_text("import torch\nwhile True: pass\n")
    with pytest.raises(Fault, match=r"stopped after 0\.5 seconds") as caught:
        read_source(path, timeout=0.5)
    assert caught.value.code == "limit"
