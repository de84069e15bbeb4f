"""What rewritten `if`, `for`, `and` and the like call.

Each keeps Python's own meaning unless a Var is involved.
"""

import operator
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Literal, NoReturn

from cannbot.diagnostics import Fault, Related, Site
from cannbot.lang.control import DeviceRange, jump, lane_guards, start_branch
from cannbot.lang.program import Branch, Jump, Symbol
from cannbot.lang.scalars import Var, apply, common_dtype, is_scalar
from cannbot.lang.tracer import active, current, user_frame


def named(name: str, value: Any) -> Any:
    """Give a new tensor, register or scalar the name that it is assigned to."""
    if isinstance(value, list | tuple):
        for number, item in enumerate(value):
            named(f"{name}_{number}", item)
    elif adopt := getattr(type(value), "adopt_name", None):
        adopt(value, name)
    return value


def _bound(names: Iterable[str]) -> dict[str, Any]:
    variables = user_frame().f_locals
    return {name: variables[name] for name in names if name in variables}


def _is_same(first: Any, second: Any) -> bool:
    is_plain = type(first) is type(second) and isinstance(first, int | float | str)
    return first is second or (is_plain and first == second)


class Ambiguous:
    """What a name holds after the two arms of a device branch gave it different tensors."""

    def __init__(self, name: str, site: Site) -> None:
        self._fault = Fault(
            "type-error",
            f"`{name}` is bound differently in the arms of a device `if`, so it has no one meaning here",
            "use it inside each arm, or choose a slot of a DBuff with a Var",
            related=[Related.at(site, "the branch")],
        )

    def refuse(self, *_: Any) -> NoReturn:
        raise self._fault

    __getattr__ = __getitem__ = __ilshift__ = __call__ = __iter__ = __bool__ = refuse


def _merged(branch: Branch, first: Any, second: Any) -> Var:
    """A Var that each arm sets to its own value."""
    sources = [value for value in (first, second) if isinstance(value, Var)]
    values = [value.symbol if isinstance(value, Var) else value for value in (first, second)]
    merged = Var.wrapping(Symbol(common_dtype(*values)))
    for arm, value in zip((branch.then, branch.otherwise), values, strict=True):
        way_out = [arm.pop()] if arm and isinstance(arm[-1], Jump) else []
        with current().inside(branch, arm):
            merged <<= value
        arm += way_out
    merged.by_lane = branch in lane_guards() or any(source.by_lane for source in sources)
    merged.is_test = all(v.is_test if isinstance(v, Var) else isinstance(v, bool) for v in (first, second))
    merged.caveat = next((source.caveat for source in sources if source.caveat), None)
    return merged


def _not_carried(name: str, site: Site) -> Fault:
    return Fault(
        "type-error",
        f"a device loop is traced once, so binding `{name}` anew in it does not carry over "
        "to the next iteration",
        f"make it a Var and update it with `{name} <<= ...` or `+=`, or loop with unroll(...)",
        site=site,
        severity="warning",
    )


class Fork:
    """An `if`. On a Var both arms are traced, and scalars that they bind differently are merged.

    `loops` has each loop around it, with the names that may still hold what an earlier iteration left.
    """

    def __init__(
        self, condition: Any, names: tuple[str, ...], *loops: tuple["Cycle", tuple[str, ...]]
    ) -> None:
        self._names = names
        self._inherited = {name for cycle, left in loops for name in left if name in cycle.on_entry}
        self._branch = start_branch(condition) if isinstance(condition, Var) else None
        self._holds = bool(self._branch or condition)
        self._before = _bound(names) if self._branch else {}
        self._after_then: dict[str, Any] = {}
        #: The names that the caller must now bind afresh.
        self.rebind: dict[str, Any] = {}

    def takes_then(self) -> bool:
        if self._branch:
            current().open(self._branch, self._branch.then)
        return self._holds

    def takes_else(self) -> bool:
        if not self._branch:
            return not self._holds
        self._after_then, self.rebind = _bound(self._names), self._before
        current().close(self._branch)
        current().open(self._branch, self._branch.otherwise)
        return True

    def join(self) -> None:
        if not self._branch:
            return
        tracer, after_else = current(), _bound(self._names)
        tracer.close(self._branch)
        self.rebind = {}
        for name, first in self._after_then.items():
            second = after_else.get(name, first)
            if _is_same(first, second):
                continue
            if not (is_scalar(first) and is_scalar(second)):
                self.rebind[name] = Ambiguous(name, self._branch.site)
                continue
            merged = self.rebind[name] = named(name, _merged(self._branch, first, second))
            if name in self._inherited:
                merged.caveat = _not_carried(name, self._branch.site)


class Cycle:
    """A `for` or a `while`. Its body binds `names`, and reads the `carried` ones before it does."""

    def __init__(
        self,
        iterable: Any = (),
        target: str = "",
        names: tuple[str, ...] = (),
        carried: tuple[str, ...] = (),
        has_else: bool = False,
    ) -> None:
        self._iterable, self._target, self._carried, self._has_else = iterable, target, carried, has_else
        #: For a device loop, those of `names` that were bound before it.
        self.on_entry = _bound(names) if isinstance(iterable, DeviceRange) else {}
        tracer = active()
        self._depth = len(tracer.open_statements) if tracer else 0

    def __iter__(self) -> Iterator[Any]:
        return self._traced() if isinstance(self._iterable, DeviceRange) else iter(self._iterable)

    def _traced(self) -> Iterator[Var]:
        before = _bound(self._carried)
        yield from self._iterable.trace(self._target)
        for name, value in _bound(before).items():
            if not _is_same(value, before[name]):
                current().findings.add(_not_carried(name, current().site()).diagnostic())

    def leaves(self, kind: Literal["break", "continue"]) -> bool:
        """Whether Python itself should break or continue."""
        if isinstance(self._iterable, DeviceRange):
            if kind == "break" and self._has_else:
                advice = "set a Var before the `break`, and test it after the loop"
                raise Fault("type-error", "a device loop with `break` cannot have an `else`", advice)
            jump(kind)
            return False
        if (tracer := active()) and len(tracer.open_statements) > self._depth:
            message = f"`{kind}` depends on a Var, but its loop is unrolled by Python"
            raise Fault("type-error", message, "loop with the language's range(...)")
        return True


def connect(name: Literal["and", "or"], *operands: Callable[[], Any]) -> Any:
    """On Vars, every operand is evaluated: nothing short-circuits."""
    values: list[Any] = []
    for operand in operands:
        value = operand()
        if isinstance(value, Var):
            values.append(value)
        elif operand is operands[-1] or bool(value) == (name == "or"):
            if not values:
                return value
            values.append(value if is_scalar(value) else bool(value))
            break
    if all(value.is_test if isinstance(value, Var) else isinstance(value, bool) for value in values):
        if values[-1] is (name == "or"):  # a constant decides it, so Python can pick the arm
            return values[-1]
        return apply(name, *values) if len(values) > 1 else values[0]
    # As in Python, the result is the operand that decides it: `n or 1`.
    result = values.pop()
    for value in reversed(values):
        result = apply("select", value, *((value, result) if name == "or" else (result, value)))
    return result


def negate(value: Any) -> Any:
    return apply("not", value) if isinstance(value, Var) else not value


def chain(names: tuple[str, ...], *operands: Callable[[], Any]) -> Any:
    """`a < b <= c`."""
    values = [operands[0]()]

    def link(name: str, operand: Callable[[], Any]) -> Callable[[], Any]:
        def compare() -> Any:
            values.append(operand())
            return getattr(operator, name)(*values[-2:])

        return compare

    return connect("and", *map(link, names, operands[1:]))


def either(condition: Any, then: Callable[[], Any], otherwise: Callable[[], Any]) -> Any:
    """`a if condition else b`."""
    if not isinstance(condition, Var):
        return then() if condition else otherwise()
    tracer, branch, arms = current(), start_branch(condition), []
    for block, arm in ((branch.then, then), (branch.otherwise, otherwise)):
        with tracer.inside(branch, block):
            arms.append(arm())
    if not all(map(is_scalar, arms)):
        raise Fault("type-error", "a Var can only choose between scalars", "write an `if` statement")
    return _merged(branch, *arms)
