"""Happens-before by brute force: an explicit graph of the hardware's rules, and explicit sets of bytes.

It imports nothing of the simulator. A program maps each (core, unit) to its steps in order of issue;
unit 0 is the cube. A set of bytes is an integer with one bit for each.
"""

from collections import Counter, defaultdict
from graphlib import TopologicalSorter
from itertools import combinations, count
from typing import NamedTuple


class Touch(NamedTuple):
    space: object
    bytes: int
    #: "read", "write", or the name of an atomic.
    how: str


class Work(NamedTuple):
    pipe: str
    label: object
    touches: list
    overtakes: bool = False
    #: The unit flags that it waits for, and whether it flips them.
    unit_flags: int = 0
    flips: bool = False


class Send(NamedTuple):
    pipe: str
    flag: object


class Receive(NamedTuple):
    """Its n-th occurrence on a unit follows the n-th Send of that flag by each of the senders."""

    pipe: str
    flag: object
    senders: tuple


class Fence(NamedTuple):
    pipe: str


class Placed(NamedTuple):
    unit: tuple
    work: Work
    start: int
    end: int


def rectangle(start, run, rows=1, pitch=0):
    bits = 0
    for row in range(rows):
        bits |= (1 << run) - 1 << row * pitch
    return bits << start


class Ordering:
    def __init__(self, program):
        self._causes, self._numbers = {}, count()
        self._sent, self._received = defaultdict(list), []
        self.works = []
        for unit, steps in program.items():
            self._add_unit(unit, steps)
        for node, sender, flag, turn in self._received:
            self._causes[node].append(self._sent[sender, flag][turn])
        self._past = {}
        for node in TopologicalSorter(self._causes).static_order():
            self._past[node] = 1 << node
            for cause in self._causes[node]:
                self._past[node] |= self._past[cause]

    def _node(self, *causes):
        node = next(self._numbers)
        self._causes[node] = list(causes)
        return node

    def _add_unit(self, unit, steps):
        # For each pipe: when its latest step began, and when all of its steps so far are over.
        began, over = defaultdict(self._node), defaultdict(self._node)
        turns, flips = Counter(), []
        for step in steps:
            if step == Fence("ALL"):
                began["S"] = self._node(*began.values(), *over.values())
                continue
            pipe = step.pipe
            start = began[pipe] = self._node(began[pipe], began["S"])
            if isinstance(step, Fence):
                self._causes[start].append(over[pipe])
            elif isinstance(step, Send):
                self._sent[unit, step.flag].append(self._node(start, over[pipe]))
            elif isinstance(step, Receive):
                self._received += [(start, sender, step.flag, turns[step.flag]) for sender in step.senders]
                turns[step.flag] += 1
            else:
                end = self._node(start)
                over[pipe] = self._node(over[pipe], end)
                self.works.append(Placed(unit, step, start, end))
                self._causes[start] += [at for by, bits, at in flips if by != pipe and bits & step.unit_flags]
                if step.flips:
                    flips.append((pipe, step.unit_flags, over[pipe]))
                if pipe == "S" and all(touch.how == "read" for touch in step.touches):
                    began["S"] = end  # the scalar pipe needs the value before it goes on

    def precedes(self, first, second):
        return bool(self._past[second.start] >> first.end & 1)

    def races(self):
        """The labels of each pair that shares bytes, does not commute, and is in no order."""
        by_space, found = defaultdict(list), set()
        for placed in self.works:
            for touch in placed.work.touches:
                by_space[touch.space].append((placed, touch))
        for touches in by_space.values():
            for (first, a), (second, b) in combinations(touches, 2):
                if first is second or a.how == b.how != "write":
                    continue
                is_one_queue = first.unit == second.unit and first.work.pipe == second.work.pipe
                if is_one_queue and not (second.work.overtakes and "read" not in (a.how, b.how)):
                    continue
                if not (self.precedes(first, second) or self.precedes(second, first)) and a.bytes & b.bytes:
                    found.add(frozenset((first.work.label, second.work.label)))
        return found
