"""Writes down what a launch issues, in the ordering oracle's terms. No clock of the simulator is read."""

from collections import defaultdict
from contextlib import contextmanager
from functools import cache

import pytest
from sim.ordering_oracle import Fence, Receive, Send, Touch, Work, rectangle

from cannbot.isa.instruction import Use
from cannbot.isa.sync import Scope
from cannbot.sim.flags import Event
from cannbot.sim.pipes import PipeQueue
from cannbot.sim.unit import Unit


@contextmanager
def recording():
    """For kernels with no scalar access to memory and no all-core barrier."""
    program = defaultdict(list)

    def add(unit, step):
        program[unit.core, unit.number].append(step)

    @cache
    def on_chip(op, core):
        return [
            Touch((core, footprint.memory), region.bits() << region.start, "write" if writes else "read")
            for footprint, writes in op.accesses()
            for region in footprint.regions
        ]

    def issue(queue, op, offset, loops, is_due=False):
        if is_due:
            return
        touches = list(on_chip(op, queue.unit.core))
        if op.gm and op.gm.tensor.written:
            how = {Use.READ: "read", Use.WRITE: "write"}[op.gm.use]
            touches.append(Touch(op.gm.tensor, rectangle(offset, *op.gm.bursts), how))
        flag = op.effect.unit_flag
        flags = (flag.bits, flag.flips) if flag else ()
        add(queue.unit, Work(queue.pipe.name, (op.site.line, loops), touches, op.effect.overtakes, *flags))

    def set_event(event, *_):
        add(event.src.unit, Send(event.src.pipe.name, event))

    def wait_event(event, *_):
        unit = event.dst.unit
        add(unit, Receive(event.dst.pipe.name, event, ((unit.core, unit.number),)))

    def cross_wait(unit, scope, pipe, flag_id, *_):
        assert scope is Scope.CUBE_AND_LANES
        senders = tuple((unit.core, number) for number in ((0,) if unit.number else (1, 2)))
        add(unit, Receive(pipe.name, flag_id, senders))

    listeners = {
        (PipeQueue, "issue"): issue,
        (Event, "set"): set_event,
        (Event, "wait"): wait_event,
        (Unit, "barrier"): lambda unit, pipe, *_: add(unit, Fence(pipe.name)),
        (Unit, "cross_set"): lambda unit, scope, pipe, flag_id, *_: add(unit, Send(pipe.name, flag_id)),
        (Unit, "cross_wait"): cross_wait,
    }
    with pytest.MonkeyPatch.context() as patch:
        for (owner, name), listener in listeners.items():
            patch.setattr(owner, name, _heard_by(listener, getattr(owner, name)))
        yield program


def _heard_by(listener, method):
    def heard(*args):
        listener(*args)
        return method(*args)

    return heard
