"""The run-time state of auto_sync on one unit. See `lang.passes.auto_sync`."""

from cannbot.device.parts import Pipe
from cannbot.diagnostics import Site
from cannbot.lang.program import Channel
from cannbot.sim.ops import Loops
from cannbot.sim.unit import Unit


class Signals:
    """Signals are numbered from 1. `marked` is the highest that a ticket has been taken for."""

    __slots__ = ("_channel", "_events", "_unit", "awaited", "marked", "posted")

    def __init__(self, unit: Unit, channel: Channel) -> None:
        self._unit = unit
        self._channel = channel
        self._events = unit.event_ring(channel.src, channel.dst, channel.event_ids)
        self.marked = self.posted = self.awaited = 0

    def post(self, site: Site, loops: Loops) -> None:
        ring = len(self._channel.event_ids)
        if self.posted - self.awaited == ring:
            self.wait(self.awaited + 1, site, loops)
        self._events[self.posted % ring].set(site, loops)
        self.posted += 1

    def wait(self, number: int, site: Site, loops: Loops) -> None:
        channel = self._channel
        if not (ring := len(channel.event_ids)):
            self._unit.barrier(channel.src if channel.src is channel.dst else Pipe.ALL, site, loops)
            self.posted = self.awaited = self.marked
            return
        if number > self.posted:
            self.post(site, loops)
        while self.awaited < number:
            self._events[self.awaited % ring].wait(site, loops)
            self.awaited += 1

    def drain(self) -> None:
        if self.awaited < self.posted:
            self.wait(self.posted, self._channel.site, ())


class RangedTickets(list[int]):
    """Tickets that also know, for each slot, the span of bytes they were taken for."""

    def __init__(self, signals: Signals, slots: int) -> None:
        super().__init__([0] * slots)
        self._signals = signals
        self._spans: list[tuple[float, float]] = [(0, 0)] * slots

    def mark(self, slot: int, start: float, end: float) -> None:
        signals = self._signals
        if self[slot] > signals.awaited:
            start, end = min(start, self._spans[slot][0]), max(end, self._spans[slot][1])
        self._spans[slot] = start, end
        self[slot] = signals.marked = signals.posted + 1

    def meets(self, slot: int, start: float, end: float) -> bool:
        return start < self._spans[slot][1] and self._spans[slot][0] < end
