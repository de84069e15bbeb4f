"""A traced computation: the calls that a PyTorch file made, and where it made them."""

import keyword
import re
import traceback
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from cannbot.diagnostics import Fault, Site

MOST_STEPS = 500

#: How a call is written: `x.op()`, `x.op`, or a function of one of these modules.
Style = Literal["input", "method", "attribute", "torch", "F", "torch.linalg", "torch.special", "math"]
#: Operations whose result holds their operand's own elements, and may share its memory.
VIEWS = {
    *("view", "view_as", "reshape", "reshape_as", "flatten", "unflatten", "squeeze", "unsqueeze", "expand"),
    *("expand_as", "transpose", "swapaxes", "movedim", "permute", "t", "T", "mT", "getitem", "narrow"),
    *("select", "chunk", "split", "unbind", "diagonal"),
}


@dataclass(eq=False)
class Step:
    #: For an input, its name.
    op: str
    style: Style
    #: Other steps, Python values and symbolic sizes, perhaps inside sequences and slices.
    args: tuple[Any, ...] = ()
    kwargs: dict[str, Any] = field(default_factory=dict)
    site: Site | None = None
    #: The result as a tensor without data, or a tuple of them. None where types are unknown.
    value: Any = None

    def operands(self) -> list["Step"]:
        return [leaf for leaf in leaves([self.args, self.kwargs]) if isinstance(leaf, Step)]

    def argument(self, position: int, name: str, default: Any = None) -> Any:
        return self.args[position] if position < len(self.args) else self.kwargs.get(name, default)


@dataclass
class Trace:
    file: str
    steps: list[Step] = field(default_factory=list)
    outputs: list[Step] = field(default_factory=list)
    #: Inputs that are numbers, not tensors.
    scalars: set[str] = field(default_factory=set)
    #: What the formula does about something that the file leaves open, and why.
    choices: dict[str, str] = field(default_factory=dict)

    def add(self, step: Step) -> Step:
        if len(self.steps) >= MOST_STEPS:
            message = f"the file passes the limit of {MOST_STEPS} operations and inputs"
            raise Fault("limit", message, "give the part that is to be one kernel", site=self.site())
        self.steps.append(step)
        return step

    def add_input(self, wanted_name: str, value: Any) -> Step:
        name = identifier(wanted_name)
        if re.fullmatch(r"y\d*|F|nn|torch|math|float|int|bool", name) or keyword.iskeyword(name):
            name += "_in"
        return self.add(Step(unique(name, [step.op for step in self.inputs()]), "input", value=value))

    def inputs(self) -> list[Step]:
        return [step for step in self.steps if step.style == "input"]

    def needed_by(self, results: list[Step]) -> list[Step]:
        needed = set(results)
        for step in reversed(self.steps):
            if step in needed:
                needed.update(step.operands())
        return [step for step in self.steps if step in needed]

    def site(self) -> Site | None:
        """The line of the user's file that is running."""
        lines = (line for frame, line in traceback.walk_stack(None) if frame.f_code.co_filename == self.file)
        return next((Site(self.file, line) for line in lines), None)


def leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, slice):
        value = value.start, value.stop, value.step
    if isinstance(value, tuple | list | dict):
        for part in value.values() if isinstance(value, dict) else value:
            yield from leaves(part)
    else:
        yield value


def map_leaves(change: Callable[[Any], Any], value: Any) -> Any:
    if isinstance(value, slice):
        return slice(*map_leaves(change, (value.start, value.stop, value.step)))
    if isinstance(value, dict):
        return {key: map_leaves(change, part) for key, part in value.items()}
    if isinstance(value, tuple | list):
        parts = [map_leaves(change, part) for part in value]
        return parts if isinstance(value, list) else tuple(parts)
    return change(value)


def identifier(text: str) -> str:
    name = re.sub(r"[\W_]+", "_", text, flags=re.ASCII).strip("_") or "x"
    return f"layer{name}" if name[0].isdigit() else name


def unique(name: str, taken: Collection[str]) -> str:
    numbered = (f"{name}{number}" for number in range(2, len(taken) + 3))
    return next(each for each in (name, *numbered) if each not in taken)
