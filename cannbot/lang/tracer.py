"""The state of the kernel that is being traced."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache
from types import FrameType
from typing import Any, TypeVar

from cannbot.device.parts import Pipe, Side
from cannbot.device.profile import Device
from cannbot.diagnostics import Fault, Findings, Severity, Site
from cannbot.isa.instruction import Instruction, Use
from cannbot.lang.program import (
    Allocation,
    Block,
    Branch,
    Call,
    Deferred,
    EventRequest,
    GlobalSymbol,
    Issue,
    Loop,
    Statement,
)

MOST_STATEMENTS = 200_000
DEEPEST_LOOPS = 16
DEEPEST_BLOCKS = 80

S = TypeVar("S", bound=Statement)
T = TypeVar("T")


def is_ours(frame: FrameType) -> bool:
    return _is_our_module(frame.f_globals.get("__name__"))


@cache
def _is_our_module(name: object) -> bool:
    return str(name).startswith("cannbot.") or name == "contextlib"


def user_frame() -> FrameType:
    frame = sys._getframe(1)
    while _is_our_module(frame.f_globals.get("__name__")) and frame.f_back:
        frame = frame.f_back
    return frame


@dataclass(eq=False)
class Tracer:
    device: Device
    findings: Findings
    #: False if the kernel's source is out of reach, so that `if` and `for` could not be rewritten.
    is_rewritten: bool = True
    prologue: Block = field(default_factory=list)
    body: Block = field(default_factory=list)
    epilogue: Block = field(default_factory=list)
    allocations: list[Allocation] = field(default_factory=list)
    workspaces: list[GlobalSymbol] = field(default_factory=list)
    event_requests: list[EventRequest] = field(default_factory=list)
    #: Where `reset_cache()` was called: the statements that were open, and a placeholder.
    resets: list[tuple[list[Statement], Deferred]] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)
    #: What one part of the language keeps for the length of a trace, under a key of its own.
    shared: dict[Any, Any] = field(default_factory=dict)
    is_synced: bool = False
    only_side: Side | None = None
    store_mode: Use = Use.WRITE
    #: Changes whenever a relation between Vars may have stopped holding.
    epoch: int = 0
    open_statements: list[Statement] = field(default_factory=list)
    #: The vector function that is being traced, if any.
    call: Call | None = None
    _blocks: list[Block] = field(default_factory=list)
    _statements: int = 0
    _loop_names: tuple[str, ...] = ()

    def site(self) -> Site:
        frame = user_frame()
        return Site(frame.f_code.co_filename, frame.f_lineno, self._loop_names)

    @property
    def block(self) -> Block:
        return self._blocks[-1] if self._blocks else self.body

    def emit(self, statement: S) -> S:
        self._statements += 1
        if self._statements > MOST_STATEMENTS:
            advice = "a Python loop is unrolled: use the language's `range` for a long one, and end a `while`"
            raise Fault("limit", f"the kernel grows past {MOST_STATEMENTS:,} statements", advice)
        self.block.append(statement)
        return statement

    def open(self, statement: Statement, block: Block) -> None:
        self.open_statements.append(statement)
        self._blocks.append(block)
        self._changed_nesting()
        if len(self._blocks) > DEEPEST_BLOCKS or len(self.loops) > DEEPEST_LOOPS:
            message = f"a kernel may nest {DEEPEST_LOOPS} loops, and {DEEPEST_BLOCKS} blocks in all"
            raise Fault("limit", message, "merge loops, and compute their indices with // and %")

    def close(self, statement: Statement) -> None:
        if self.open_statements[-1] is not statement:
            raise self.left_open()
        self.open_statements.pop()
        self._blocks.pop()
        self._changed_nesting()

    def left_open(self) -> Fault:
        return Fault(
            "type-error",
            "Python left this device loop or branch early, which a kernel cannot do",
            "put @func() on a helper that uses `break`; in place of `return`, guard the rest with `if`",
            site=self.open_statements[-1].site,
        )

    def _changed_nesting(self) -> None:
        self.epoch += 1
        self.call = next((each for each in self.open_statements if isinstance(each, Call)), None)
        self._loop_names = tuple(loop.index.name for loop in self.loops if not loop.is_hidden)

    @contextmanager
    def inside(self, statement: Statement, block: Block) -> Iterator[None]:
        self.open(statement, block)
        yield
        self.close(statement)

    @contextmanager
    def writing_to(self, block: Block) -> Iterator[None]:
        """Add statements to a block other than the current one, such as the prologue."""
        outer = self.open_statements, self._blocks
        self.open_statements, self._blocks = [], [block]
        self._changed_nesting()
        yield
        self.open_statements, self._blocks = outer
        self._changed_nesting()

    @contextmanager
    def deferred(self, is_needed: Callable[[], bool]) -> Iterator[None]:
        statement = self.emit(Deferred(self.site(), is_needed))
        self._blocks.append(statement.body)
        yield
        self._blocks.pop()

    @property
    def loops(self) -> list[Loop]:
        return [statement for statement in self.open_statements if isinstance(statement, Loop)]

    @property
    def branches(self) -> list[Branch]:
        return [statement for statement in self.open_statements if isinstance(statement, Branch)]

    def report(self, code: str, message: str, help: str, severity: Severity = "warning") -> None:
        self.findings.add(Fault(code, message, help, site=self.site(), severity=severity).diagnostic())


_current: ContextVar[Tracer | None] = ContextVar("tracer", default=None)


def active() -> Tracer | None:
    return _current.get()


def current() -> Tracer:
    if tracer := _current.get():
        return tracer
    frame = user_frame()
    raise Fault(
        "type-error",
        "this belongs inside a @kernel() function, and runs when OpExec launches it",
        "move it into the kernel; launch with OpExec(my_kernel, simulator=True)(...)",
        site=Site(frame.f_code.co_filename, frame.f_lineno),
    )


@contextmanager
def tracing(tracer: Tracer) -> Iterator[None]:
    token = _current.set(tracer)
    try:
        yield
    finally:
        _current.reset(token)


def issue(kind: type[Instruction], on: tuple[Side | None, Pipe] | None = None, /, **fields: Any) -> Issue:
    """Add an instruction, on its own side and pipe unless `on` names them."""
    tracer = current()
    if tracer.call:
        message = "a @vf() function works on registers; copies, events and UB operations go in the kernel"
        raise Fault("type-error", message, "move this line out of the @vf() function")
    instruction = kind(**fields)
    instruction.check(tracer.device)
    side, pipe = on or (kind.side, kind.pipe)
    if side and tracer.only_side and side is not tracer.only_side:
        message = (
            f"this runs on the {side.value} side, but stands in code for the {tracer.only_side.value} side"
        )
        raise Fault("type-error", message, "move it out of the scope, or make the kernel mode='mix'")
    return tracer.emit(Issue(tracer.site(), instruction, side or tracer.only_side, pipe, tracer.is_synced))


def expect(value: object, kind: type[T], what: str) -> T:
    """Refuse an argument of the wrong type. The API's signature is added to the fault later."""
    if not isinstance(value, kind):
        getattr(value, "refuse", lambda: None)()  # a name with no one meaning explains itself
        raise Fault("type-error", f"{what} must be a {kind.__name__}, not {type(value).__name__}")
    return value
