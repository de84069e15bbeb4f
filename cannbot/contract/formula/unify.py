"""Finds which unknown sizes a formula makes equal, and gives them the usual names."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, count

from cannbot.contract.formula.builder import Builder
from cannbot.contract.formula.dims import names_in, substituted
from cannbot.contract.formula.graph import Dim, Node, Shape

_UNKNOWN = "_u"
_BATCH = {0: "", 1: "B", 2: "BH"}
_PLAIN = {1: "N", 2: "MN", 3: "BMN", 4: "BHMN", 5: "BCDHW"}
_CHANNELS = {2: "BC", 3: "BCL", 4: "BCHW", 5: "BCDHW"}


def anonymous(message: str) -> str:
    return re.sub(rf"\b{_UNKNOWN}\d+\b", "?", message)


class Unifier(Builder):
    """Ignores dtypes, and binds an unknown size to whatever it has to match."""

    def __init__(self) -> None:
        super().__init__({})
        self._bound: dict[str, Dim] = {}
        self._numbers = count()

    def unknown_shape(self, rank: int) -> Shape:
        return tuple(f"{_UNKNOWN}{next(self._numbers)}" for _ in range(rank))

    def resolved(self, dim: Dim) -> Dim:
        while any(name in self._bound for name in names_in(dim)):
            dim = substituted(dim, self._bound)
        return dim

    def refuse_dtype(self, problem: str, help: str = "") -> None:
        return

    def same(self, left: Dim, right: Dim) -> bool:
        return (
            self._bind(right, left)
            or self._bind(left, right)
            or super().same(*map(self.resolved, (left, right)))
        )

    def require(self, left: Dim, right: Dim, problem: str, exact: bool = False) -> None:
        if not (exact and self._bind(left, right)):
            super().require(self.resolved(left), self.resolved(right), problem, exact)

    def _bind(self, unknown: Dim, size: Dim) -> bool:
        name, size = str(self.resolved(unknown)), self.resolved(size)
        if not (name.startswith(_UNKNOWN) and name.isidentifier()) or name in names_in(size):
            return False
        self._bound[name] = size
        return True

    def name_sizes(self, taken: Collection[str]) -> None:
        used = set(taken)
        for scores, mixed in self._attention_products():
            self._name_attention(scores.type.shape, scores.reduced[0], mixed.type.shape[-1], used)
        for node in self.nodes:
            if node.op == "attention":
                self._name_attention(
                    (*node.type.shape[:-1], node.reduced[1]), node.reduced[0], node.type.shape[-1], used
                )
        for shape, letters in self._usual_names():
            self._name(shape, letters, used)

    def _attention_products(self) -> Iterator[tuple[Node, Node]]:
        steps = [node for node in self.nodes if node.op in ("matmul", "softmax")]
        for three in zip(steps, steps[1:], steps[2:], strict=False):
            if [node.op for node in three] == ["matmul", "softmax", "matmul"] and three[2].type.shape:
                yield three[0], three[2]

    def _name_attention(self, scores: Shape, depth: Dim, width: Dim, used: set[str]) -> None:
        if len(scores) >= 2:
            self._bind(scores[-1], scores[-2])
            self._bind(width, depth)
            self._name(
                (*scores[:-1], depth), _BATCH.get(len(scores) - 2, "B" * (len(scores) - 2)) + "SD", used
            )

    def _usual_names(self) -> Iterator[tuple[Shape, str]]:
        for node in self.nodes:
            shapes = [source.type.shape for source in node.inputs]
            if node.op == "einsum":
                yield from zip(
                    shapes, node.options["equation"].upper().split("->")[0].split(","), strict=True
                )
            elif node.op == "matmul":
                yield shapes[0], _BATCH.get(len(shapes[0]) - 2, "") + "MK"
                yield shapes[1][1:][-1:], "N"
            elif node.op in ("group_norm", "batch_norm", "instance_norm"):
                yield shapes[0], _CHANNELS.get(len(shapes[0]), "")
        inputs = [node.type.shape for node in self.nodes if node.kind == "input"]
        for shape in sorted([*inputs, self.nodes[-1].type.shape], key=len, reverse=True):
            yield shape, _PLAIN.get(len(shape), "").rjust(len(shape), "P")

    def _name(self, shape: Sequence[Dim], letters: str, used: set[str]) -> None:
        for dim, letter in reversed(list(zip(reversed(shape), reversed(letters), strict=False))):
            spare = chain(letter, "PQRUV", (f"{letter}{number}" for number in count(2)))
            name = next(name for name in spare if name not in used)
            if self._bind(dim, name):
                used.add(name)
