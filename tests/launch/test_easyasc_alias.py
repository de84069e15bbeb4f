import pytest
from support import cannbot_json

KERNEL = """
from easyasc.a2 import *

@kernel()
def idle(n: Var):
    pass

def launch():
    OpExec(idle, simulator=True)(1)
"""


def simulate(tmp_path, rest):
    (tmp_path / "k.py").write_text(KERNEL + rest)
    return cannbot_json("simulate", tmp_path / "k.py")


def test_globvars_and_the_simulator_config_choose_the_chip(tmp_path):
    status, report = simulate(
        tmp_path,
        """
import sys
from easyasc import globvars
from easyasc.simulator.config import SimulatorConfig

launch()
globvars.device_type = "b2"
launch()
globvars.core_num = 20
launch()
idle._simulator_config = SimulatorConfig(core_count=3, execution_timeout_s=5)
launch()

from easyasc.a5pr import *
idle = kernel()(idle.__wrapped__)
launch()
assert "torch" not in sys.modules
""",
    )
    assert (status, report["diagnostics"]) == (0, [])
    chips = [(launch["sku"], launch["cores"]) for launch in report["launches"]]
    assert chips == [("910B3", 20), ("910B2", 24), ("910B2", 20), ("910B2", 3), ("950PR_9579", 28)]


def test_an_unknown_device_type_is_refused(tmp_path):
    status, report = simulate(tmp_path, "import easyasc\neasyasc.globvars.device_type = 'b9'\nlaunch()")
    assert status == 2
    assert "device_type `b9`" in report["diagnostics"][0]["message"]


def test_the_star_import_supplies_torch(tmp_path):
    pytest.importorskip("torch")
    status, report = simulate(tmp_path, "launch()\nprint(torch.ones(3).sum().item())")
    assert (status, report["stdout"]) == (0, "3.0\n")
