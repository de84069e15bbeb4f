"""Plausible shapes for the tensors that a user gave none."""

from collections.abc import Iterator, Mapping
from typing import Any

from cannbot.contract.formula.dims import names_in
from cannbot.contract.formula.graph import Node, Shape, TensorType
from cannbot.contract.formula.names import free_names
from cannbot.contract.formula.numbers import from_dim
from cannbot.contract.formula.parse import Scope, input_node
from cannbot.contract.formula.roles import Roles
from cannbot.contract.formula.unify import Unifier, anonymous
from cannbot.diagnostics import Fault

_RANKS = (2, 1, 3, 4, 5, 0)
#: The search gives up after reading this many characters of formula.
_BUDGET = 60_000


def guess_shapes(text: str, known: Mapping[str, Shape | None]) -> dict[str, list[Shape]]:
    """For each tensor whose shape is None, the shapes that fit the others' first choices, best first.

    A free name that `known` lacks is a number. If no shapes fit, the fault of the likeliest is raised.
    """
    return _Search(text, known).guesses()


class _Unsettled(Exception):
    """The formula read a tensor whose rank is not yet chosen."""


class _Trial(Scope):
    """One reading of the formula, with a shape or just a rank for each tensor."""

    def __init__(self, search: "_Search", choices: Mapping[str, Shape | int]) -> None:
        self.unifier = Unifier()
        self.inputs: dict[str, Node] = {}
        for name, choice in choices.items():
            shape = self.unifier.unknown_shape(choice) if isinstance(choice, int) else choice
            dtype = "int64" if name in search.roles.labels and len(shape) != 2 else "float32"
            self.inputs[name] = input_node(self.unifier, name, TensorType(dtype, shape))
        self._open = {name: object() for name in search.known if name not in choices}
        super().__init__(self.unifier, search.numbers | self.inputs | self._open)
        self.outputs(search.text)

    def look_up(self, name: str) -> Any:
        value = super().look_up(name)
        if name in self._open and value is self._open[name]:
            raise _Unsettled(name)
        return value

    def shape(self, node: Node) -> Shape:
        return tuple(map(self.unifier.resolved, node.type.shape))


class _Search:
    def __init__(self, text: str, known: Mapping[str, Shape | None]) -> None:
        names = free_names(text)
        self.text, self.known = text, known
        self.numbers = {name: from_dim(name) for name in names if name not in known}
        self.tensors = [name for name in names if name in known]
        self.roles = Roles(text, self.tensors)
        self._trials_left = _BUDGET // max(len(text), 150) + len(known)
        self._faults: list[Fault] = []

    def guesses(self) -> dict[str, list[Shape]]:
        given = {name: shape for name, shape in self.known.items() if shape is not None}
        if len(given) == len(self.known):
            return {}
        unused = {name: 2 for name in self.known if name not in self.tensors}
        trial = self._first_fit({**unused, **given})
        if trial is None:
            fault = self._faults[0]
            raise Fault(fault.code, anonymous(fault.message), fault.help, site=fault.site)
        # A late need for more axes falls on the last tensor chosen, though it is meant for the first.
        first = next(iter(self.tensors), None)
        widest = max(len(node.type.shape) for name, node in trial.inputs.items() if name not in given)
        if first and first not in given and 1 < len(trial.inputs[first].type.shape) < widest:
            trial = self._first_fit({**unused, **given, first: widest}) or trial
        sizes = [name for shape in given.values() for dim in shape for name in names_in(dim)]
        trial.unifier.name_sizes([*sizes, *self.known])
        best = {name: trial.shape(node) for name, node in trial.inputs.items()}
        return {
            name: [
                shape
                for shape in dict.fromkeys((best[name], *self._variants(trial, name)))
                if shape == best[name] or self._fits(best | {name: shape})
            ]
            for name in self.known
            if name not in given
        }

    def _first_fit(self, choices: dict[str, Shape | int]) -> _Trial | None:
        self._trials_left -= 1
        try:
            return _Trial(self, choices)
        except _Unsettled as unsettled:
            [name] = unsettled.args
        except Fault as fault:
            if fault.code != "contract":
                raise
            self._faults.append(fault)
            return None
        ranks = [choice if isinstance(choice, int) else len(choice) for choice in choices.values()]
        widest = max((rank for rank in ranks if rank > 1), default=None)
        for rank in dict.fromkeys((self.roles.rank(name, widest), *_RANKS)):
            if self._faults and self._trials_left <= 0:
                break
            if trial := self._first_fit(choices | {name: rank}):
                return trial
        return None

    def _fits(self, shapes: Mapping[str, Shape]) -> bool:
        try:
            _Trial(self, shapes)
        except Fault:
            return False
        return True

    def _variants(self, trial: _Trial, name: str) -> Iterator[Shape]:
        """A batch of the first tensor; for the others, each way to broadcast where they join the rest."""
        own = trial.shape(trial.inputs[name])
        if name not in self.tensors:
            return
        joint = _joint(trial.unifier.nodes, trial.inputs[name])
        if joint and joint.kind == "elementwise" and (name != self.tensors[0] or len(own) < 2):
            if (whole := trial.shape(joint)) and own == whole[-len(own) :]:
                yield from (whole[-1:], (*whole[:-1], 1) if whole[1:] else whole, whole[-2:], whole)
        elif joint and joint.kind == "attention" and len(own) == 2:
            yield (*trial.shape(joint)[:-2], *own)
        elif name == self.tensors[0] and len(own) == 2:
            taken = {dim for node in trial.inputs.values() for dim in trial.shape(node)} | set(self.known)
            yield from [] if "B" in taken else [("B", *own)]


def _joint(nodes: list[Node], tensor: Node) -> Node | None:
    """The first node that combines the tensor with another input."""
    sources: dict[Node, set[Node]] = {}
    for node in nodes:
        sources[node] = (
            {node} if node.kind == "input" else set().union(*map(sources.__getitem__, node.inputs))
        )
        if tensor in sources[node] and len(sources[node]) > 1:
            return node
    return None
