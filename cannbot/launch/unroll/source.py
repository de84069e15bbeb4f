"""Writes one side of a Program as a Python generator.

Only numbers and our own names go into the text. Statements are referred to by their place in a table,
which `stream.py` supplies along with the other names.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

from cannbot.device.parts import PIPES, Pipe, Side
from cannbot.isa import sync
from cannbot.isa.scalar import Print, ScalarLoad, ScalarStore
from cannbot.isa.vector.base import MaskedInstruction
from cannbot.lang.program import (
    Assign,
    Await,
    Block,
    Branch,
    Call,
    Channel,
    Forget,
    Issue,
    Jump,
    Loop,
    Mark,
    Post,
    RegisterStep,
    Require,
    Statement,
    Symbol,
    Ticket,
    TicketUse,
    symbols_in,
    walk,
)
from cannbot.launch.unroll.scalars import expression
from cannbot.launch.unroll.slicing import Slicer, symbol_set_by

_YIELD = "while S.queue: yield"


class Line(NamedTuple):
    text: str
    statement: Statement | None
    #: The variable that holds the indices of the user's loops around it.
    loops: str


class SourceWriter:
    def __init__(
        self, slicer: Slicer, side: Side, kept: set[Statement], arguments: Iterable[Symbol], body: Block
    ) -> None:
        self._slicer, self._side, self._kept = slicer, side, kept
        self._loaded = slicer.loaded_symbols()
        self.symbols: dict[Symbol, str] = {symbol: f"v{number}" for number, symbol in enumerate(arguments)}
        self.statements: list[Statement] = []
        self.channels: dict[Channel, str] = {}
        self._tickets: dict[Ticket, str] = {}
        kinds = {type(statement.instruction) for statement in kept if isinstance(statement, Issue)}
        self._has_mask, self._has_store_mode = sync.SetMask in kinds, sync.SetStoreMode in kinds
        self._functions: list[Line] = []
        self._lines: list[Line] = []
        self._depth, self._loops, self._statement = 1, "l0", None  # type: int, str, Statement | None
        head = [f"[{', '.join(self.symbols.values())}] = arguments", "l0 = ()", "S = u.scalar"]
        head += [f"{pipe} = u.pipes[Pipe.{pipe}].issue" for pipe in PIPES[side] if pipe is not Pipe.S]
        self._block(body)
        head += [
            f"{name} = Signals(u, channels[{number}])" for number, name in enumerate(self.channels.values())
        ]
        for ticket, name in self._tickets.items():
            signals = self.channels[ticket.channel]
            head.append(
                f"{name} = RangedTickets({signals}, {ticket.slots})"
                if ticket.has_extent
                else f"{name} = [0] * {ticket.slots}"
            )
        head.append(f"tickets = [{', '.join(self._tickets.values())}]")
        tail = [*(f"{name}.drain()" for name in self.channels.values()), _YIELD]
        self.lines = [
            *self._functions,
            Line("def run(u, known):", None, ""),
            *(Line(f" {text}", None, "") for text in head),
            *self._lines,
            *(Line(f" {text}", None, "") for text in tail),
        ]

    def _write(self, text: str, indent: int = 0) -> None:
        self._lines.append(Line(" " * (self._depth + indent) + text, self._statement, self._loops))

    def _name(self, value: Any) -> str:
        if isinstance(value, Symbol):
            return self.symbols.setdefault(value, f"v{len(self.symbols)}")
        return f"({value!r})" if isinstance(value, float) else f"({int(value)})"

    def _tuple(self, values: Iterable[Any], *more: str) -> str:
        return "(" + "".join(f"{text}, " for text in (*map(self._name, values), *more)) + ")"

    def _number(self, statement: Statement) -> int:
        self.statements.append(statement)
        return len(self.statements) - 1

    def _where(self, statement: Statement) -> str:
        return f"sites[{self._number(statement)}], {self._loops}"

    def _block(self, block: Block) -> None:
        for statement in block:
            if statement in self._kept:
                self._statement = statement
                getattr(self, f"_{type(statement).__name__.lower()}")(statement)

    def _nested(self, block: Block, first: str = "pass") -> None:
        self._depth += 1
        self._write(first)
        self._block(block)
        self._depth -= 1

    def _assign(self, assign: Assign) -> None:
        text = expression(assign, self._name)
        for operand in self._slicer.reads[assign]:
            if operand in self._loaded:
                text = f"{self._name(operand)} if {self._name(operand)}.__class__ is Undefined else ({text})"
        self._write(f"{self._name(assign.target)} = {text}")

    def _loop(self, loop: Loop) -> None:
        index, outer = self._name(loop.index), self._loops
        bounds = ", ".join(map(self._name, (loop.start, loop.stop, loop.step)))
        self._write(
            f"for {index} in {'trips_until_break' if self._slicer.can_break(loop) else 'trips'}({bounds}):"
        )
        if not loop.is_hidden:
            self._loops = f"l{self._depth}"
        self._nested(loop.body, "pass" if loop.is_hidden else f"{self._loops} = {outer} + ({index},)")
        self._loops = outer

    def _branch(self, branch: Branch) -> None:
        self._write(f"if {self._name(branch.condition)}:")
        self._nested(branch.then)
        self._write("else:")
        self._nested(branch.otherwise)

    def _jump(self, jump: Jump) -> None:
        self._write(jump.kind)

    def _require(self, require: Require) -> None:
        condition = self._name(require.condition)
        if require.condition in self._loaded:  # leave an undefined address for the instruction to report
            condition = f"({condition}.__class__ is Undefined or {condition})"
        fault = f"statements[{self._number(require)}].fault(*{self._tuple(require.values)})"
        self._write(f"if not {condition}: raise {fault}")

    def _lookup(self, statement: Statement, key: str) -> None:
        number = self._number(statement)
        self._write(f"op = known[{number}].get(key := {key}) or decode(u, {number}, key, {self._loops})")

    def _issue(self, issue: Issue) -> None:
        instruction = issue.instruction
        if isinstance(instruction, sync.Control):
            self._control(issue)
            return
        if issue.side not in (None, self._side):
            self._write(f"{self._name(issue.result)} = out_of_reach({self._number(issue)})")
            return
        modes = ["u.mask"] if self._has_mask and isinstance(instruction, MaskedInstruction) else []
        modes += ["u.store_mode"] if self._has_store_mode and issue.gm_extent else []
        self._lookup(issue, self._tuple(symbols_in(instruction), *modes))
        offset = self._name(issue.gm_extent[0]) if issue.gm_extent else "None"
        if issue.gm_extent and issue.gm_extent[0] in self._loaded:
            offset = f"index({offset})"
        if isinstance(instruction, ScalarLoad):
            self._write(f"{self._name(issue.result)} = S.load(op, {offset}, {self._loops})")
            return
        if isinstance(instruction, ScalarStore):
            self._write(f"S.store(op, {offset}, {self._name(issue.scalars[0])}, {self._loops})")
            return
        if isinstance(instruction, Print):
            values = self._tuple(symbols_in(issue.scalars))
            operand = f"printed(u, {self._number(issue)}, {values})"
        else:
            operand = self._name(issue.scalars[0]) if issue.scalars else offset
        has_unit_flag = getattr(instruction, "unit_flag", 0) != 0
        pipe = (
            "u.issue_with_unit_flag" if has_unit_flag else "S.issue" if issue.pipe is Pipe.S else issue.pipe
        )
        self._write(f"{pipe}(op, {operand}, {self._loops})")

    def _control(self, issue: Issue) -> None:
        control, where = issue.instruction, self._where(issue)
        match control:
            case sync.SetFlag() | sync.WaitFlag():
                method = "set_flag" if isinstance(control, sync.SetFlag) else "wait_flag"
                event_id = self._name(control.event_id)
                self._write(f"u.{method}(Pipe.{control.src}, Pipe.{control.dst}, {event_id}, {where})")
            case sync.CrossCoreSet() | sync.CrossCoreWait():
                method = "cross_set" if isinstance(control, sync.CrossCoreSet) else "cross_wait"
                flag_id = self._name(control.flag_id)
                self._write(f"u.{method}(Scope.{control.scope.name}, Pipe.{control.on}, {flag_id}, {where})")
            case sync.Barrier():
                self._write(f"u.barrier(Pipe.{control.on}, {where})")
                if control.on is Pipe.ALL:  # which orders all that auto_sync had yet to
                    self._write("for t in tickets: t[:] = [0] * len(t)")
            case sync.SetMask():
                self._write(f"u.set_mask({self._name(control.high)}, {self._name(control.low)}, {where})")
            case sync.SetStoreMode():
                self._write(f"u.set_store_mode(Use.{control.mode.name}, {where})")
            case sync.CleanDataCache():
                self._write("S.clean_cache()")
        if issue.pipe in (Pipe.S, Pipe.ALL):
            self._write(_YIELD)
        elif isinstance(control, sync.CrossCoreWait):  # let the other side catch up, to keep the queue short
            self._write(f"if u.pipes[Pipe.{issue.pipe}].queue: yield")

    def _call(self, call: Call) -> None:
        inner = [statement for statement in walk(call.body) if statement in self._kept]
        own = {symbol_set_by(statement) for statement in inner}
        free = {
            symbol: None
            for statement in inner
            for symbol in self._slicer.reads[statement]
            if symbol not in own
        }
        number, outer = len(self.statements), (self._lines, self._depth, self._loops)
        self._lookup(call, f"({self._tuple(area.slot for area in call.areas)}, {self._tuple(free)})")
        self._write(f"V(op, None, {self._loops})")
        self._lines, self._depth, self._loops = self._functions, 0, "l0"
        self._write(f"def function{number}({', '.join(['do', *map(self._name, free)])}):")
        self._nested(call.body, "l0 = ()")
        self._lines, self._depth, self._loops = outer

    def _registerstep(self, step: RegisterStep) -> None:
        scalar = "None" if step.scalar is None else self._name(step.scalar)
        self._write(f"do((register_ops[{self._number(step)}], {scalar}))")

    def _signals(self, channel: Channel) -> str:
        return self.channels.setdefault(channel, f"c{len(self.channels)}")

    def _ticket(self, use: TicketUse) -> tuple[str, str, str]:
        """The names of its channel and its tickets, and its slot with any extent."""
        tickets = self._tickets.setdefault(use.ticket, f"t{len(self._tickets)}")
        ends = [
            f"index({self._name(end)})" if end in self._loaded else self._name(end)
            for end in use.extent or ()
        ]
        extent = ", ".join(ends) or "0, inf"
        return self._signals(use.ticket.channel), tickets, f"{self._name(use.slot)}, {extent}"

    def _mark(self, mark: Mark) -> None:
        signals, tickets, place = self._ticket(mark)
        if mark.ticket.has_extent:
            self._write(f"{tickets}.mark({place})")
        else:
            self._write(f"{tickets}[{self._name(mark.slot)}] = {signals}.marked = {signals}.posted + 1")

    def _forget(self, forget: Forget) -> None:
        self._write(f"{self._ticket(forget)[1]}[{self._name(forget.slot)}] = 0")

    def _await(self, wait: Await) -> None:
        signals, tickets, place = self._ticket(wait)
        meets = f" and {tickets}.meets({place})" if wait.ticket.has_extent else ""
        self._write(f"if (t := {tickets}[{self._name(wait.slot)}]) > {signals}.awaited{meets}:")
        self._write(f"{signals}.wait(t, {self._where(wait)})", 1)
        if wait.ticket.note:
            self._write(f"note({self._number(wait)})", 1)
        self._yield_if_scalar(wait.ticket.channel)

    def _post(self, post: Post) -> None:
        signals = self._signals(post.channel)
        self._write(f"if {signals}.marked > {signals}.posted:")
        self._write(f"{signals}.post({self._where(post)})", 1)
        self._yield_if_scalar(post.channel)

    def _yield_if_scalar(self, channel: Channel) -> None:
        if channel.dst is Pipe.S:
            self._write(_YIELD, 1)
