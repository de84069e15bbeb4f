import pytest

from cannbot.device.parts import DEVICE_NAMES, Position
from cannbot.device.profile import choose_target, load_device
from cannbot.diagnostics import UsageError
from cannbot.resources import load_reference


@pytest.mark.parametrize("name", DEVICE_NAMES)
def test_every_fact_has_a_known_source_and_status(name):
    sources = load_reference("devices/sources.yaml")
    for key, fact in load_reference(f"devices/{name}.yaml")["facts"].items():
        cited = [fact["source"]] if isinstance(fact["source"], str) else fact["source"]
        assert cited and set(cited) <= set(sources), key
        assert fact["status"] in ("documented", "measured", "assumed"), key


@pytest.mark.parametrize(
    ("name", "sku", "cores", "ub", "l0c"), [("a2", "910B3", 20, 192, 128), ("a5", "950PR_9589", 32, 248, 256)]
)
def test_default_chips(name, sku, cores, ub, l0c):
    target = choose_target(load_device(name))
    assert (target.sku.name, target.cores) == (sku, cores)
    assert [target.device.capacity[at] // 1024 for at in (Position.UB, Position.L0C)] == [ub, l0c]


def test_a_chip_is_found_by_name_or_by_its_cores():
    a2 = load_device("a2")
    assert choose_target(a2, "Ascend910B1").cores == 24
    assert choose_target(a2, cores=22).sku.cores == 24


@pytest.mark.parametrize(
    ("sku", "cores", "words"),
    [("950PR_9589", None, "an a5 chip"), ("910B3", 21, "21 cores"), (None, 0, "0 cores"), ("9B", 1, "9B")],
)
def test_an_impossible_chip_is_refused(sku, cores, words):
    with pytest.raises(UsageError, match=words):
        choose_target(load_device("a2"), sku, cores)
