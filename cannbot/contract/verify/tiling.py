"""Reads from a kernel's own scalars the tile sizes along each dimension."""

from collections import defaultdict
from collections.abc import Mapping

from cannbot.contract.formula.dims import names_in
from cannbot.contract.formula.graph import Shape
from cannbot.lang.passes.ranges import Ranges
from cannbot.lang.program import Assign, Loop, Program, Symbol, Value, walk

_CUTS = ("ceildiv", "div", "mod", "min")
_MOST_TILES = 3


def _sources(program: Program, shapes: Mapping[str, Shape], dims: Mapping[str, int]) -> dict[Value, set[str]]:
    """The dimensions that each scalar is computed from."""
    sources: defaultdict[Value, set[str]] = defaultdict(set)
    for parameter in program.parameters:
        if not isinstance(parameter, Symbol):
            for symbol, size in zip(parameter.shape, shapes[parameter.name], strict=False):
                sources[symbol] = set(names_in(size))
        elif parameter.name in dims:
            sources[parameter] = {parameter.name}
    for statement in walk(program.body):
        if isinstance(statement, Assign):
            sources[statement.target].update(*(sources[operand] for operand in statement.operands))
    return sources


def tile_sizes(
    program: Program, shapes: Mapping[str, Shape], dims: Mapping[str, int], scalars: Mapping[str, float]
) -> dict[str, list[int]]:
    """For each dimension, the constants that it is stepped by, divided by or clipped to; largest first."""
    sources = _sources(program, shapes, dims)
    known = {p: scalars[p.name] for p in program.parameters if isinstance(p, Symbol) and p.name in scalars}
    ranges = Ranges(program, known, cores=1)
    cuts: defaultdict[str, set[int]] = defaultdict(set)

    looped: set[str] = set()

    def note(cut: Value, whole: Value) -> None:
        low, high = ranges.of(cut)
        if low == high and low > 1 and low == int(low):
            for name in sources[whole]:
                cuts[name].add(int(low))

    for statement in walk(program.body):
        if isinstance(statement, Loop):
            note(statement.step, statement.stop)
            looped |= sources[statement.stop]
        elif isinstance(statement, Assign) and statement.is_checked and statement.operator in _CUTS:
            first, second = statement.operands
            note(second, first)
            if statement.operator == "min":
                note(first, second)
    return {name: sorted(cuts[name], reverse=True)[:_MOST_TILES] or [1] * (name in looped) for name in dims}
