"""What a launch did not get to do."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path

from cannbot.device.parts import Pipe, Side
from cannbot.diagnostics import Diagnostic, Related, Site
from cannbot.isa import sync
from cannbot.isa.memory.global_tensor import GlobalTensor
from cannbot.lang.program import (
    Block,
    Branch,
    Call,
    GlobalSymbol,
    Issue,
    Loop,
    Program,
    Statement,
    blocks_of,
    walk,
)
from cannbot.lang.sync import MutexCredit
from cannbot.sim.machine import Machine

_ORDERING = sync.SetFlag | sync.WaitFlag | sync.Barrier | sync.CrossCoreSet | sync.CrossCoreWait
_MOST_HINTS = 2
_MOST_IDLE_PARTS = 8

#: Branches and loops, each with the one of its blocks that is meant.
_Guards = tuple[tuple[Statement, Block], ...]


def _guarded(block: Block, guards: _Guards = ()) -> Iterator[tuple[Issue, _Guards]]:
    """Each instruction, with the user's branches and loops around it, outermost first."""
    for statement in block:
        if isinstance(statement, Issue):
            # The lowering of one line may branch too, but that is no branch of the user's.
            yield statement, tuple(each for each in guards if each[0].site[:2] != statement.site[:2])
        elif isinstance(statement, Branch | Loop):
            for inner in blocks_of(statement):
                yield from _guarded(inner, (*guards, (statement, inner)))


def _sites_run(machine: Machine) -> set[Site]:
    return machine.ops.sites_run().union(*(unit.reached for unit in machine.units()))


def _could_order(issue: Issue, race: Diagnostic) -> bool:
    """Whether it acts on a pipe that the race names, or on all of them."""
    pipes = re.findall(
        r"pipe (\w+)", " ".join([race.context, *(other.message for other in race.related[:1])])
    )
    return issue.pipe in (Pipe.S, Pipe.ALL) or issue.pipe.name in pipes


def _why_skipped(guards: _Guards, ran: set[Site]) -> str:
    """Blames the outermost guard under which nothing ran, or else the innermost."""
    idle = (guard for guard, block in guards if not any(each.site in ran for each in walk(block)))
    guard = next(idle, guards[-1][0])
    why = "loop ran zero times" if isinstance(guard, Loop) else "branch was not taken"
    return f"at line {guard.site.line}, the {why}"


def add_skipped_waits(program: Program, slices: Mapping[Side, set[Statement]], machine: Machine) -> None:
    """A set or a wait that a unit never reached is the likely cause of its trouble."""
    suspects = [(d, unit) for d, unit in machine.log.seen_on if d.code in ("race", "deadlock", "flag-leak")]
    if not suspects:
        return
    syncs = [
        each for each in _guarded(program.body) if each[1] and isinstance(each[0].instruction, _ORDERING)
    ]
    ran = _sites_run(machine)
    for diagnostic, unit in suspects:
        units = [other for other in machine.units() if other.core == unit.core and other.side in slices]
        hints: dict[Site, Related] = {}
        for statement, guards in syncs:
            if statement.pipe is Pipe.M and isinstance(statement.instruction, sync.Barrier):
                continue  # matmul adds these itself
            if diagnostic.code == "race" and not _could_order(statement, diagnostic):
                continue
            is_cross_core = isinstance(statement.instruction, sync.CrossCoreSet | sync.CrossCoreWait)
            for other in units if is_cross_core else [unit]:
                is_past = not other.stream or guards[-1][0].site.line < (diagnostic.line or 0)
                is_own = statement in slices.get(other.side, ())
                if is_past and is_own and statement.site not in other.reached:
                    text = f"{other.role} never got here: {_why_skipped(guards, ran)}"
                    hints.setdefault(statement.site, Related.at(statement.site, text))
        diagnostic.related += list(hints.values())[:_MOST_HINTS]


def unexercised(
    program: Program, machine: Machine, tensors: Mapping[GlobalSymbol, GlobalTensor]
) -> list[str]:
    """Sentences for `unchecked`."""
    unreturned = [
        f"`{symbol.name}` is written but not returned, so its contents were not checked"
        for symbol, tensor in tensors.items()
        if tensor.stores and not tensor.is_workspace and symbol not in program.outputs and not tensor.read
    ]
    return [*unreturned, *_unwrapped_mutexes(program, machine), *_idle_code(program, machine)]


def _place(site: Site) -> str:
    return f"{Path(site.file).name}:{site.line}"


def _unwrapped_mutexes(program: Program, machine: Machine) -> Iterator[str]:
    depths = Counter(
        (statement.site, statement.side, statement.instruction.flag_id)
        for statement in program.body
        if isinstance(statement, Issue) and statement.side and isinstance(statement.instruction, MutexCredit)
    )
    for (site, consumer, flag_id), depth in depths.items():
        if machine.log.most_waits[consumer, flag_id] <= depth:
            yield (
                f"the mutex at {_place(site)} never wrapped its depth of {depth}, "
                "so the reuse of its slots was not checked: try a larger shape or fewer cores"
            )


def _idle_code(program: Program, machine: Machine) -> list[str]:
    ran = _sites_run(machine)
    issues = [statement for statement in walk(program.body) if isinstance(statement, Issue)]
    sides = {None, *(issue.side for issue in issues if not isinstance(issue.instruction, sync.Barrier))}

    def leaves_a_trace(statement: Statement) -> bool:
        """Mode setters do not; nor do unused scalar reads and an idle side's barriers, which are dropped."""
        if not isinstance(statement, Issue):
            return isinstance(statement, Call)
        if isinstance(statement.instruction, sync.Control):
            return isinstance(statement.instruction, _ORDERING) and statement.side in sides
        return bool(statement.side or not statement.result)

    def idle_parts(block: Block) -> Iterator[str]:
        for guard in (statement for statement in block if isinstance(statement, Branch | Loop)):
            names = ("branch", "else part of the branch") if isinstance(guard, Branch) else ("loop",)
            for name, inner in zip(names, blocks_of(guard), strict=True):
                # What stands on the guard's own line is the lowering of one call, and no code of the user's.
                own = [s for s in walk(inner) if leaves_a_trace(s) and s.site[:2] != guard.site[:2]]
                idle = [statement for statement in own if statement.site not in ran]
                if idle and len(idle) == len(own):
                    yield f"no core ran the {name} at {_place(guard.site)}, so it was not checked"
                elif idle:
                    if first := next((statement for statement in idle if statement in inner), None):
                        yield f"no core got as far as {_place(first.site)} in its {name}, so it is unchecked"
                    yield from idle_parts(inner)

    sentences = list(dict.fromkeys(idle_parts(program.body)))
    if (more := len(sentences) - _MOST_IDLE_PARTS) > 1:
        sentences[_MOST_IDLE_PARTS:] = [f"no core ran {more} more branches or loops"]
    return sentences
