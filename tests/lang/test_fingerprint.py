"""A kept trace must never hide a change in what the kernel refers to."""

from types import SimpleNamespace

import numpy as np
import pytest
from support import findings, run

from cannbot.a2 import *
from cannbot.lang.fingerprint import fingerprint

VALUE = 1.0
VALUES = [1.0]
SETTINGS = SimpleNamespace(value=1.0)


def from_global():
    return VALUE


def from_list():
    return VALUES[0]


def from_attribute():
    return SETTINGS.value


@func()
def from_helper():
    return from_global()


def from_import():
    import sys

    return sys.modules[__name__].VALUE


def filling_with(value):
    @kernel(mode="vec")
    def fill(y: GMTensor):
        row = Tensor(DT.float, [1, 64], Position.UB)
        with auto_sync():
            dup(row, value())
            y[GetVecIdx(), :] <<= row
        return y

    return fill


def filled(fill):
    return set(run(fill, np.zeros((2, 64), np.float32)).flat)


@pytest.mark.parametrize("source", [from_global, from_list, from_attribute, from_helper, from_import])
def test_a_change_between_launches_is_seen(source, monkeypatch):
    fill = filling_with(source)
    assert filled(fill) == filled(fill) == {1.0}
    monkeypatch.setitem(globals(), "VALUE", 2.0)
    monkeypatch.setattr(SETTINGS, "value", 2.0)
    VALUES[0] = 2.0
    try:
        assert filled(fill) == {2.0}
    finally:
        VALUES[0] = 1.0


def test_a_closure_that_counts_its_calls_is_traced_each_time():
    calls = 0

    def count():
        nonlocal calls
        calls += 1
        return float(calls)

    fill = filling_with(count)
    assert [filled(fill) for _ in unroll(3)] == [{1.0}, {2.0}, {3.0}]


def test_only_immutable_surroundings_have_a_fingerprint():
    assert fingerprint(filling_with(from_helper).function) is not None
    assert fingerprint(filling_with(from_list).function) is None


def test_findings_of_the_trace_come_again_with_each_launch():
    fill, y = filling_with(lambda: float("inf")), np.zeros((2, 64), np.float32)
    for _ in unroll(2):
        assert [(found.code, found.severity, found.count) for found in findings(fill, y)] == [
            ("unsupported", "note", 1)
        ]


def test_another_dtype_is_traced_afresh():
    fill = filling_with(from_global)
    assert filled(fill) == {1.0}
    assert [found.code for found in findings(fill, np.zeros((2, 64), np.float16))] == ["type-error"]
