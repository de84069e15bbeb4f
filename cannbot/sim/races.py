"""Telling the user about two accesses that nothing orders."""

from typing import NamedTuple

from cannbot.device.parts import Pipe, Side
from cannbot.device.profile import Device
from cannbot.diagnostics import Diagnostic, Fault, Related, Site
from cannbot.isa.instruction import Use
from cannbot.sim.log import Log
from cannbot.sim.ops import Loops, Op
from cannbot.sim.pipes import PipeQueue, Whereabouts


class Party(NamedTuple):
    site: Site
    where: Whereabouts
    use: Use


def _kind(first: Party, second: Party) -> str:
    if first.use is Use.READ:
        return "may still be reading"
    return "may still be writing" if second.use is Use.READ else "may still write"


class Races:
    def __init__(self, log: Log, device: Device) -> None:
        self._log = log
        self._device = device
        #: One missing wait unorders many accesses to a buffer, but is one finding.
        self._reported: dict[tuple[object, ...], Diagnostic] = {}

    def on_chip(self, queue: PipeQueue, op: Op, loops: Loops) -> None:
        unordered = {(o.unit, o.pipe): o for o in op.rivals if o.stamp > queue.clock & o.field}
        for other in unordered.values():
            mine, writes, theirs, they_write = next(
                (mine, writes, theirs, they_write)
                for mine, writes in op.accesses()
                for theirs, they_write in other.accesses()
                if (writes or they_write) and mine.overlaps(theirs)
            )
            key = mine.buffer.site, mine.buffer.name.partition("[")[0], other.pipe, op.pipe
            if self.counted(key):
                continue
            start, end = (at - mine.buffer.address for at in mine.shared_bytes(theirs) or ())
            what = f"bytes {start} to {end} of `{mine.buffer.name}`"
            if theirs.buffer is not mine.buffer:
                what += f" (which `{theirs.buffer.name}` shares)"
            their_unit = queue.unit.machine.unit(queue.unit.core, other.unit)
            uses = [Use.WRITE if flag else Use.READ for flag in (they_write, writes)]
            first = Party(other.site, Whereabouts(their_unit, other.pipe, other.loops), uses[0])
            self.report(key, what, first, Party(op.site, queue.describe(loops), uses[1]))

    def counted(self, key: tuple[object, ...]) -> bool:
        if diagnostic := self._reported.get(key):
            diagnostic.count += 1
        return diagnostic is not None

    def report(self, key: tuple[object, ...], what: str, first: Party, second: Party) -> None:
        subject, other = self._names(second.where, first.where), self._names(first.where, second.where)
        if Use.LINE in (first.use, second.use):
            code, message = (
                "cache-line",
                f"{subject} and {other} both write {what}, one of them by a scalar store",
            )
            advice = (
                "a scalar store rewrites its whole 64-byte line: give each writer its own, or store from UB"
            )
        else:
            code, advice = "race", self._fix(first, second)
            message = f"{subject} {second.use.value} {what} while {other} {_kind(first, second)} them"
        verb = Use.WRITE.value if first.use is Use.LINE else first.use.value
        related = Related.at(first.site, f"{other} {verb} them here ({first.where.text(first.site)})")
        fault = Fault(code, message, advice, related=[related])
        self._reported[key] = self._log.add(fault, second.site, second.where)

    @staticmethod
    def _names(own: Whereabouts, other: Whereabouts) -> str:
        if own.unit.core != other.unit.core:
            return f"core {own.unit.core}"
        return f"{own.pipe}" if own.unit is other.unit else f"{own.pipe} of {own.unit.role}"

    def _fix(self, first: Party, second: Party) -> str:
        a, b = first.where, second.where
        both_write = Use.READ not in (first.use, second.use)
        if first.use is Use.WRITE and a.pipe is Pipe.S and a.unit is not b.unit:
            return "a scalar store to GM stays in the data cache: call clean_dcache() before signalling"
        if a.unit.core != b.unit.core:
            if both_write:
                return "give each core its own range, or combine the stores under `with atomic_add():`"
            barrier = "allcube" if a.unit.side is Side.CUBE else "allvec"
            return f"only a barrier orders cores: put {barrier}_ready() and {barrier}_wait() between them"
        if a.unit.side is not b.unit.side:
            return _across_sides(first, second)
        if a.unit is not b.unit:
            return "both lanes run the same code: split the work by GetSubBlockIdx() or GetVecIdx()"
        if a.pipe is b.pipe:
            return f"{a.pipe} can overtake itself: put bar_{str(a.pipe).lower()}() between them"
        if (a.pipe, b.pipe) not in self._device.event_pairs[a.unit.side]:
            return "put bar_all() between them"
        pair = f"Pipe.{a.pipe}, Pipe.{b.pipe}"
        return (
            f"put both inside `with auto_sync():`, or set an SEvent({pair}) after line {first.site.line} "
            f"and wait for it before line {second.site.line}"
        )


def _across_sides(first: Party, second: Party) -> str:
    reader, writer = (first, second) if first.use is Use.READ else (second, first)
    mutex = "CvMutex" if writer.where.unit.side is Side.CUBE else "VcMutex"
    return (
        f"guard the hand-over with a {mutex}: lock() and ready() around line {writer.site.line}, wait() and "
        f"free() around line {reader.site.line}, with src_end_pipe=Pipe.{writer.where.pipe}, "
        f"dst_end_pipe=Pipe.{reader.where.pipe} and a depth no greater than the slots really rotated"
    )
