"""Each kind of race, and each sync trap of the language, beside a twin that follows the advice."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sim.twins import check_twins, ramp, row, zeros
from support import findings, source_of

from cannbot import a5
from cannbot.a2 import *

X, Y = ramp(2, 64), zeros(2, 64)


def signal(src, dst):
    event = SEvent(src, dst)
    event.set()
    event.wait()


def mine(tensor):
    return tensor[GetVecIdx() : GetVecIdx() + 1, :]


@pytest.mark.parametrize("cure", [bar_all, lambda: signal(Pipe.V, Pipe.S)])
def test_cross_pipe_a_scalar_reads_a_vector_result(cure):
    def make(fixed):
        @kernel()
        def peak(x: GMTensor, y: GMTensor):
            tile, top, value = row(), row(), Var(0.0)
            tile <<= mine(x)
            bar_all()
            cmax(top, tile)
            cure() if fixed else bar_v()
            value <<= top
            dup(tile, value)
            bar_all()
            ub_to_gm_pad(mine(y), tile)
            return y

        return peak

    _, y = check_twins(
        make, (X, Y), "race", at="value <<= top", other="cmax(top, tile)",
        says="S reads bytes 0 to 4 of `top` while V may still be writing", fix="SEvent(Pipe.V, Pipe.S)",
    )  # fmt: skip
    assert_array_equal(y, np.full((2, 64), 60))


def test_cross_pipe_a_store_to_gm_is_loaded_back():
    def make(fixed):
        @kernel()
        def round_trip(y: GMTensor):
            out, back, own = row(), row(), mine(y)
            dup(out, 1.0)
            bar_all()
            own <<= out
            if fixed:
                signal(Pipe.MTE3, Pipe.MTE2)
            back <<= own
            return y

        return round_trip

    check_twins(
        make, (Y,), "race", at="back <<= own", other="own <<= out",
        says="MTE2 reads elements of `y` (from `y[0, 0]`)", fix="SEvent(Pipe.MTE3, Pipe.MTE2)",
    )  # fmt: skip


def test_same_pipe_two_loads_into_one_buffer():
    def make(fixed):
        @kernel()
        def reload(x: GMTensor):
            tile = row()
            tile <<= x[0:1, :]
            if fixed:
                bar_mte2()
            tile[:, 16:32] <<= x[1:2, 0:16]

        return reload

    check_twins(
        make, (X,), "race", at="tile[:, 16:32] <<= x[1:2, 0:16]", other="tile <<= x[0:1, :]",
        says="bytes 64 to 128 of `tile` while an earlier MTE2 instruction", fix="bar_mte2()",
    )  # fmt: skip


def test_same_pipe_two_stores_to_one_range():
    def make(fixed):
        @kernel()
        def restore(y: GMTensor):
            tile, own = row(), mine(y)
            dup(tile, 1.0)
            bar_all()
            own <<= tile
            if fixed:
                bar_mte3()
            own[:, 8:16] <<= tile
            return y

        return restore

    check_twins(
        make,
        (Y,),
        "race",
        at="own[:, 8:16] <<= tile",
        other="own <<= tile",
        says="`y[0, 8]`",
        fix="bar_mte3()",
    )


def test_loop_carried_the_next_load_overwrites_a_slot_in_use():
    def make(fixed):
        @kernel()
        def stream(x: GMTensor):
            tiles, total = DBuff(DT.float, [1, 64], Position.UB), row()
            free = DEvent(Pipe.V, Pipe.MTE2, preset=True)
            for i in range(5):
                if fixed:
                    free.wait()
                tiles[i] <<= mine(x)
                signal(Pipe.MTE2, Pipe.V)
                adds(total, tiles[i], 1.0)
                bar_mte2()
                if fixed:
                    free.set()

        return stream

    race, _ = check_twins(
        make, (X,), "race", at="tiles[i] <<= mine(x)", other="adds(total, tiles[i], 1.0)",
        says="`tiles[0]` while V may still be reading", fix="DEvent(Pipe.V, Pipe.MTE2, preset=True)",
    )  # fmt: skip
    assert "i=2" in race.context
    assert "i=0" in race.related[0].message


@pytest.mark.parametrize("why", ["loop ran zero times", "branch was not taken"])
def test_skipped_sync_names_the_wait(why):
    def make(fixed):
        @kernel()
        def skip(x: GMTensor, n: Var):
            tile, trips = row(), n + fixed
            tile <<= mine(x)
            if why.startswith("loop"):
                for _ in range(trips):
                    bar_all()
            elif trips > 0:
                bar_all()
            exp(tile, tile)

        return skip

    race, _ = check_twins(
        make, (X, 0), "race", at="exp(tile, tile)", other="tile <<= mine(x)", fix="SEvent(Pipe.MTE2, Pipe.V)"
    )
    _, hint = race.related
    assert source_of(hint) == "bar_all()"
    assert f"at line {hint.line - 1}, the {why}" in hint.message


def test_skipped_sync_blames_the_guard_that_failed_and_no_unrelated_wait():
    @kernel()
    def skip(x: GMTensor, n: Var):
        tile = row()
        tile <<= mine(x)
        if n > 5:
            bar_mte3()
        if n > 0:
            for _ in range(4):
                bar_all()
        exp(tile, tile)

    (race,) = findings(skip, X, 0)
    _, hint = race.related
    assert source_of(hint) == "bar_all()"
    assert f"at line {hint.line - 2}, the branch was not taken" in hint.message


def test_alias_through_reinterpret():
    def make(fixed):
        @kernel()
        def alias(x: GMTensor):
            tile = row()
            halves = tile.reinterpret(DT.half)
            tile[:, 32:64] <<= x[0:1, 0:32]
            if fixed:
                signal(Pipe.MTE2, Pipe.V)
            dup(halves, 0.0)

        return alias

    check_twins(
        make, (X,), "race", at="dup(halves, 0.0)", other="tile[:, 32:64] <<= x[0:1, 0:32]",
        says="bytes 128 to 256 of `tile`", fix="SEvent(Pipe.MTE2, Pipe.V)",
    )  # fmt: skip


def test_alias_through_reset_cache():
    def make(fixed):
        @kernel()
        def alias(x: GMTensor):
            old = row()
            old <<= mine(x)
            reset_cache()
            new = row()
            if fixed:
                bar_all()
            dup(new, 0.0)

        return alias

    check_twins(
        make, (X,), "race", at="dup(new, 0.0)", other="old <<= mine(x)",
        says="`new` (which `old` shares)", fix="bar_all() after reset_cache()",
    )  # fmt: skip


def test_hidden_access_a_wait_for_the_store_alone_misses_the_load():
    def make(fixed):
        @kernel()
        def hidden(x: GMTensor, y: GMTensor):
            tile, own = row(), mine(y)
            tile[:, 0:32] <<= x[0:1, 0:32]
            signal(Pipe.MTE2, Pipe.MTE3)
            tile[:, 32:64] <<= x[1:2, 0:32]
            ub_to_gm_pad(own[:, 0:32], tile)
            signal(Pipe.MTE3, Pipe.V)
            if fixed:
                signal(Pipe.MTE2, Pipe.V)
            exp(tile, tile)

        return hidden

    check_twins(
        make, (X, Y), "race", at="exp(tile, tile)", other="tile[:, 32:64] <<= x[1:2, 0:32]",
        says="while MTE2 may still write", fix="SEvent(Pipe.MTE2, Pipe.V)",
    )  # fmt: skip


def test_hidden_access_matmul_reads_l1_on_mte1():
    def make(fixed):
        @kernel()
        def hidden(x: GMTensor):
            a, c = Tensor(DT.float, [16, 16], Position.L1), Tensor(DT.float, [16, 16], Position.L0C)
            a <<= x[:, :]
            signal(Pipe.MTE2, Pipe.MTE1 if fixed else Pipe.M)
            matmul(c, a, a)

        return hidden

    check_twins(
        make, (ramp(16, 16),), "race", at="matmul(c, a, a)", other="a <<= x[:, :]",
        says="MTE1 reads", fix="SEvent(Pipe.MTE2, Pipe.MTE1)",
    )  # fmt: skip


def test_core_overlap_two_cores_write_one_range():
    def make(fixed):
        @kernel()
        def overlap(y: GMTensor):
            tile, lane = row(), GetSubBlockIdx()
            dup(tile, 1.0)
            bar_all()
            with atomic_add(cond=fixed):
                y[lane : lane + 1, :] <<= tile
            return y

        return overlap

    store = "y[lane : lane + 1, :] <<= tile"
    _, y = check_twins(
        make, (Y,), "race", at=store, other=store, cores=3,
        says="core 1 writes elements of `y` (from `y[0, 0]`) while core 0", fix="atomic_add",
    )  # fmt: skip
    assert_array_equal(y, np.full((2, 64), 3))


def test_clearing_and_then_adding_needs_a_barrier():
    def make(fixed):
        @kernel()
        def total(y: GMTensor):
            tile = row()
            dup(tile, 1.0)
            bar_all()
            if GetVecIdx() == 0:
                y[:, :] <<= tile
                bar_mte3()
            if fixed:
                allvec_ready(pipe=Pipe.MTE3)
                allvec_wait()
            with atomic_add():
                y[0:1, :] <<= tile
            return y

        return total

    _, y = check_twins(
        make, (zeros(1, 64),), "race", at="y[0:1, :] <<= tile", other="y[:, :] <<= tile", cores=2,
        says="atomically adds to", fix="allvec_ready(pipe=Pipe.MTE3) and allvec_wait()",
    )  # fmt: skip
    assert_array_equal(y, np.full((1, 64), 5))


def test_cache_line_two_cores_store_scalars_side_by_side():
    def make(fixed):
        @kernel(mode="cube")
        def tally(y: GMTensor):
            at, one = GetCubeIdx() * (16 if fixed else 15), Var(1.0)
            one >>= y[0:1, at : at + 1]

        return tally

    store = "one >>= y[0:1, at : at + 1]"
    check_twins(
        make, (Y,), "cache-line", at=store, other=store, cores=2,
        says="core 1 and core 0 both write the cache line of `y[0, 15]`", fix="64-byte line",
    )  # fmt: skip


def test_cache_line_a_scalar_store_beside_a_dma():
    def make(fixed):
        @kernel(mode="vec")
        def mixed(y: GMTensor):
            tile, own, one, at = row(), mine(y), Var(1.0), 16 if fixed else 8
            dup(tile, 2.0)
            bar_all()
            own[:, 0:8] <<= tile
            one >>= own[:, at : at + 1]

        return mixed

    check_twins(
        make,
        (Y,),
        "cache-line",
        at="one >>= own[:, at : at + 1]",
        other="own[:, 0:8] <<= tile",
        fix="from UB",
    )


def test_no_flag_publishes_a_scalar_store_to_gm():
    def make(fixed):
        @kernel(mode="vec")
        def cached(y: GMTensor):
            tile, own, one = row(), mine(y), Var(1.0)
            one >>= own
            clean_dcache() if fixed else signal(Pipe.S, Pipe.MTE2)
            tile <<= own

        return cached

    check_twins(make, (Y,), "race", at="tile <<= own", other="one >>= own", fix="clean_dcache()")


@pytest.mark.parametrize("flaw", ["no return flag", "depth above slots"])
def test_the_cube_overwrites_a_slot_that_the_lanes_still_read(flaw):
    def make(fixed):
        has_mutex = fixed or flaw == "depth above slots"

        @kernel()
        def handover(x: GMTensor):
            slots, lock = split_workspace(DT.float, [2, 16, 16]), CvMutex(0, depth=2 if fixed else 3)
            a, c = Tensor(DT.float, [16, 16], Position.L1), Tensor(DT.float, [16, 16], Position.L0C)
            tile = Tensor(DT.float, [16, 16], Position.UB)
            with auto_sync():
                a <<= x[:, :]
                matmul(c, a, a)
                for i in range(4):
                    if has_mutex:
                        lock.lock()
                    slots[i % 2, :, :] <<= c
                    lock.ready()
                    lock.wait()
                    tile <<= slots[i % 2, :, :]
                    if has_mutex:
                        lock.free()

        return handover

    race, _ = check_twins(
        make, (ramp(16, 16),), "race", at="tile <<= slots[i % 2, :, :]", other="slots[i % 2, :, :] <<= c",
        says="`slots[0, 0, 0]`", fix="CvMutex: lock() and ready()",
    )  # fmt: skip
    assert "depth no greater than the slots" in race.help
    assert ("i=0" in race.context, "i=2" in race.related[0].message) == (True, True)


def fill_then_load(x):
    tile = row()
    dup(tile, 0.0)
    tile[:, 0:8] <<= x[0:1, 0:8]
    bar_all()
    exp(tile, tile)


def cube_tiles(x):
    a, b = Tensor(DT.half, [16, 16], Position.L1), Tensor(DT.half, [16, 16], Position.L1)
    c, d = Tensor(DT.float, [16, 16], Position.L0C), Tensor(DT.float, [16, 16], Position.L0C)
    a <<= x[:, :]
    bar_all()
    matmul(c, a, a)
    return a, b, c, d


def result_as_operand(x):
    _, b, c, d = cube_tiles(x)
    bar_all()
    b <<= c
    matmul(d, b, b)


def fill_after_read(x):
    a, *_ = cube_tiles(x)
    set_constant_to_l1(a, 0.0)


@pytest.mark.parametrize(
    ("body", "dtype", "first", "second", "pipes"),
    [
        (fill_then_load, np.float32, "dup(tile, 0.0)", "tile[:, 0:8] <<= x[0:1, 0:8]", ("V", "MTE2")),
        (result_as_operand, np.float16, "b <<= c", "matmul(d, b, b)", ("FIX", "MTE1")),
        (fill_after_read, np.float16, "matmul(c, a, a)", "set_constant_to_l1(a, 0.0)", ("MTE1", "MTE2")),
    ],
)
def test_traps_race_by_hand_and_are_ordered_by_auto_sync_with_a_note(body, dtype, first, second, pipes):
    @kernel()
    def by_hand(x: GMTensor):
        body(x)

    @kernel()
    def synced(x: GMTensor):
        with auto_sync():
            body(x)

    (race,) = findings(by_hand, ramp(16, 16, dtype=dtype))
    assert (race.code, source_of(race), source_of(race.related[0])) == ("race", second, first)
    assert "SEvent(Pipe.{}, Pipe.{})".format(*pipes) in race.help
    (note,) = findings(synced, ramp(16, 16, dtype=dtype))
    assert (note.code, note.severity, source_of(note)) == ("auto-sync", "note", second)
    assert "makes {1} wait here for {0}".format(*pipes) in note.message


def test_trap_a_fill_of_l1_lands_on_what_the_lanes_publish():
    def make(fixed):
        @a5.kernel()
        def publish(x: GMTensor):
            l1, half = Tensor(DT.half, [32, 16], Position.L1), Tensor(DT.half, [16, 16], Position.UB)
            top = GetSubBlockIdx() * 16
            with auto_sync():
                set_constant_to_l1(l1, 0.0)
                if fixed:
                    cube_ready(0, Pipe.MTE2)
                    wait_cube(0)
                half <<= x[:, :]
                l1[top : top + 16, :] <<= half

        return publish

    check_twins(
        make, (ramp(16, 16, dtype=np.float16),), "race", at="l1[top : top + 16, :] <<= half",
        other="set_constant_to_l1(l1, 0.0)", says="MTE2 of the cube", fix="cube_ready(flag, Pipe.MTE2)",
    )  # fmt: skip


def test_trap_a_register_store_and_load_need_a_vf_barrier():
    def make(fixed):
        @a5.vf()
        def reread(tile: Tensor):
            value = a5.Reg(DT.float)
            tile <<= value.fill(1.0)
            if fixed:
                a5.vf_barrier(a5.VfPipe.STORE, a5.VfPipe.LOAD)
            value <<= tile

        @a5.kernel()
        def caller(x: GMTensor):
            reread(row())

        return caller

    check_twins(make, (X,), "race", at="value <<= tile", other="tile <<= value.fill(1.0)", fix="vf_barrier")
