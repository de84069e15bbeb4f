"""What a launch did not get to do."""

from collections.abc import Iterator, Mapping

from cannbot.device.parts import Pipe, Side
from cannbot.diagnostics import Related
from cannbot.isa import sync
from cannbot.isa.memory.global_tensor import GlobalTensor
from cannbot.lang.program import Block, Branch, Call, GlobalSymbol, Issue, Loop, Program, Statement, blocks_of
from cannbot.sim.machine import Machine

_ORDERING = sync.SetFlag | sync.WaitFlag | sync.Barrier | sync.CrossCoreSet | sync.CrossCoreWait
_MOST_HINTS = 2


def _guarded(block: Block, guard: Statement | None = None) -> Iterator[tuple[Issue | Call, Statement | None]]:
    """Each instruction, with the user's innermost branch or loop around it."""
    for statement in block:
        if isinstance(statement, Issue | Call):
            yield statement, guard
        elif isinstance(statement, Branch | Loop):
            # The lowering of one line may branch too, but that is no branch of the user's.
            for inner in blocks_of(statement):
                for found, inner_guard in _guarded(inner, statement):
                    is_lowering = inner_guard is statement and found.site[:2] == statement.site[:2]
                    yield found, guard if is_lowering else inner_guard


def add_skipped_waits(program: Program, slices: Mapping[Side, set[Statement]], machine: Machine) -> None:
    """A set or a wait that a unit never reached is the likely cause of its trouble."""
    suspects = [(d, unit) for d, unit in machine.log.seen_on if d.code in ("race", "deadlock", "flag-leak")]
    for diagnostic, unit in suspects:
        units = [other for other in machine.units() if other.core == unit.core and other.side in slices]
        hints: dict[Statement, Related] = {}
        for statement, guard in _guarded(program.body):
            if not (guard and isinstance(statement, Issue) and isinstance(statement.instruction, _ORDERING)):
                continue
            if statement.pipe is Pipe.M and isinstance(statement.instruction, sync.Barrier):
                continue  # matmul adds these itself
            is_cross_core = isinstance(statement.instruction, sync.CrossCoreSet | sync.CrossCoreWait)
            for other in units if is_cross_core else [unit]:
                is_past = not other.stream or guard.site.line < (diagnostic.line or 0)
                if is_past and statement in slices[other.side] and statement.site not in other.reached:
                    why = "loop ran zero times" if isinstance(guard, Loop) else "branch was not taken"
                    text = f"{other.role} never got here: at line {guard.site.line}, the {why}"
                    hints.setdefault(statement, Related.at(statement.site, text))
        diagnostic.related += list(hints.values())[:_MOST_HINTS]


def unexercised(
    program: Program, machine: Machine, tensors: Mapping[GlobalSymbol, GlobalTensor]
) -> list[str]:
    """Sentences for `unchecked`."""
    return [
        f"`{symbol.name}` is written but not returned, so its contents were not checked"
        for symbol, tensor in tensors.items()
        if tensor.stores and not tensor.is_workspace and symbol not in program.outputs and not tensor.read
    ]
