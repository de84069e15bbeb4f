import numpy as np
from support import findings, run

from cannbot.a2 import *


def test_sim_print_speaks_for_each_unit_in_scope(capsys):
    @kernel()
    def speak(n: Var):
        with cube_scope():
            sim_print("cube", GetCubeNum())
        with vec_scope():
            sim_print("{n}", GetVecIdx() + n, n > 0, Var(0.5))

    run(speak, 10)
    lines = sorted(capsys.readouterr().out.splitlines())
    assert lines == [
        "[core 0, cube] cube 1",
        "[core 0, lane 0] {n} 10 1 0.5",
        "[core 0, lane 1] {n} 11 1 0.5",
    ]


def test_dump_tensor_saves_views_as_plain_matrices(tmp_path):
    @kernel()
    def dumps(x: GMTensor):
        a, c = Tensor(DT.half, [32, 32]), Tensor(DT.float, [64, 32], Position.L0C)
        tile = Tensor(DT.half, [32, 32], Position.UB)
        with auto_sync():
            a <<= x
            tile <<= x
            matmul(c, a, a)
        bar_all()
        views = {"gm": x[1:3, 2:9], "l1": a[16:, 16:], "ub": tile[1:3, 16:], "l0c": c, "none": x[0:0, :]}
        for name, view in views.items():
            dump_tensor(view, tmp_path / name)

    x = np.random.default_rng(0).integers(-3, 4, (32, 32)).astype("f2")
    run(dumps, x)
    expected = {"gm": x[1:3, 2:9], "l1": x[16:, 16:], "ub": x[1:3, 16:], "l0c": x @ x.T, "none": x[:0]}
    for name, values in expected.items():
        np.testing.assert_array_equal(np.load(tmp_path / name), values)


def test_a_dump_that_cannot_be_made(tmp_path):
    def codes(rows, path):
        @kernel()
        def dumps(x: GMTensor):
            dump_tensor(x[:rows, :], path)

        return [finding.code for finding in findings(dumps, np.zeros((2, 2), "f4"))]

    assert codes(3, tmp_path / "x.npy") == ["bounds"]
    assert codes(2, tmp_path / "missing" / "x.npy") == ["bad-input"]
