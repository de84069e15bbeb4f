"""The part of a Program that one side runs: its own instructions and the scalars they need."""

from collections import defaultdict
from collections.abc import Iterable

from cannbot.device.parts import Side
from cannbot.isa.sync import Barrier, SetMask
from cannbot.lang.program import (
    Assign,
    Block,
    Branch,
    Call,
    Issue,
    Jump,
    Loop,
    Post,
    Program,
    RegisterStep,
    Require,
    Statement,
    Symbol,
    TicketUse,
    blocks_of,
    symbols_in,
)

_CAN_FAULT = ("div", "mod", "ceildiv", "sqrt")


def symbols_read_by(statement: Statement) -> list[Symbol]:
    match statement:
        case Assign():
            return [operand for operand in statement.operands if isinstance(operand, Symbol)]
        case Loop():
            return symbols_in((statement.start, statement.stop, statement.step))
        case Branch():
            return symbols_in(statement.condition)
        case Require():
            return symbols_in((statement.condition, statement.values))
        case Issue():
            offset = statement.gm_extent and statement.gm_extent[0]
            return symbols_in((statement.instruction, statement.scalars, offset))
        case Call():
            return symbols_in(tuple(area.slot for area in statement.areas))
        case RegisterStep():
            return symbols_in(statement.scalar)
        case TicketUse():
            return symbols_in((statement.slot, statement.extent))
    return []


def symbol_set_by(statement: Statement) -> Symbol | None:
    if isinstance(statement, Assign):
        return statement.target
    return (
        statement.result
        if isinstance(statement, Issue)
        else statement.index
        if isinstance(statement, Loop)
        else None
    )


def _sides_of(statement: Statement) -> Iterable[Side]:
    """The sides on which a statement acts, apart from any scalar that it sets."""
    match statement:
        case Issue(side=None):
            return () if statement.result else Side
        case Issue(side=Side() as side) | Require(side=side):
            return (side,)
        case RegisterStep():
            return (Side.VEC,)
        case TicketUse():
            return (statement.ticket.channel.side,)
        case Post():
            return (statement.channel.side,)
    return ()


class Slicer:
    def __init__(self, program: Program) -> None:
        self._parents: dict[Statement, Statement | None] = {}
        self._setters: defaultdict[Symbol, list[Statement]] = defaultdict(list)
        self._jumps: defaultdict[Statement, list[Jump]] = defaultdict(list)
        self._index(program.body, None, None)
        #: What each statement reads.
        self.reads = {statement: symbols_read_by(statement) for statement in self._parents}

    def _index(self, block: Block, parent: Statement | None, loop: Loop | None) -> None:
        for statement in block:
            self._parents[statement] = parent
            if target := symbol_set_by(statement):
                self._setters[target].append(statement)
            if isinstance(statement, Jump) and loop:
                self._jumps[loop].append(statement)
            for inner in blocks_of(statement):
                self._index(inner, statement, statement if isinstance(statement, Loop) else loop)

    def can_break(self, loop: Loop) -> bool:
        return any(jump.kind == "break" for jump in self._jumps[loop])

    def slices(self) -> dict[Side, set[Statement]]:
        """The statements of each side that has work."""
        working = {
            statement.side if isinstance(statement, Issue) else Side.VEC
            for statement in self._parents
            if isinstance(statement, Call)
            or (isinstance(statement, Issue) and not isinstance(statement.instruction, Barrier | SetMask))
        }
        masks = any(isinstance(s, Issue) and isinstance(s.instruction, SetMask) for s in self._parents)
        sides = [side for side in Side if side in working or (masks and side is Side.VEC)] or [Side.VEC]
        kept = {side: self._closure(s for s in self._parents if side in _sides_of(s)) for side in sides}
        # A scalar that nobody uses can still divide by zero, and a loop with no work can still be endless.
        idle = [
            statement
            for statement in self._parents
            if isinstance(statement, Loop)
            or (isinstance(statement, Assign) and statement.is_checked and statement.operator in _CAN_FAULT)
            if not any(statement in own for own in kept.values())
        ]
        kept[sides[-1]] |= self._closure(idle)
        return kept

    def _closure(self, roots: Iterable[Statement]) -> set[Statement]:
        kept: set[Statement] = set()
        pending = list(roots)
        while pending:
            statement = pending.pop()
            if statement in kept:
                continue
            kept.add(statement)
            if parent := self._parents[statement]:
                pending.append(parent)
            pending += self._jumps.get(statement, ())
            for symbol in self.reads[statement]:
                pending += self._setters.get(symbol, ())
        return kept

    def loaded_symbols(self) -> set[Symbol]:
        """The scalars that may hold something read from memory, and so may be undefined."""
        loaded = {s.result for s in self._parents if isinstance(s, Issue) and s.result}
        assignments = (
            [statement for statement in self._parents if isinstance(statement, Assign)] if loaded else []
        )
        while more := {
            a.target for a in assignments if a.target not in loaded and loaded.intersection(self.reads[a])
        }:
            loaded |= more
        return loaded
