"""What a tensor of unknown shape most likely is, from its name and from how the formula uses it."""

import ast
import re
from collections.abc import Iterator

from cannbot.contract.formula.names import called
from cannbot.contract.formula.syntax import statements

_PRODUCTS = {"matmul", "mm", "mv", "bmm", "linear", "addmm", "baddbmm", "einsum", "_int_mm", "dot"}
_ATTENTION = "scaled_dot_product_attention"
#: The usual rank of each positional argument.
_RANKS = {
    _ATTENTION: (4, 4, 4, 2),
    "bmm": (3, 3),
    "diag": (1,),
    "linear": (None, 2, 1),
    "addmm": (1, 2, 2),
    "group_norm": (4,),
    "instance_norm": (4,),
    "batch_norm": (4,),
}
_VECTOR = re.compile(r"(.*_)?(bias|beta|gamma|scale|shift|weight|mean|var|[bgw])(_.*|\d*)")
_FULL = re.compile(r"(.*_)?(res|residual|skip|mask|target|gate|[acrxyz])(_.*|\d*)")


class Roles:
    def __init__(self, text: str, tensors: list[str]) -> None:
        self._tensors = tensors
        self._ranks: dict[str, int] = {}
        self._multiplied: set[str] = set()
        self._transposed: set[str] = set()
        self._aliases: dict[str, str] = {}
        #: The targets of a classification loss.
        self.labels: set[str] = set()
        self._operations: set[str] = set()
        for statement in statements(text):
            for node in ast.walk(statement):
                self._note(node)
            match statement:
                case ast.Assign([ast.Name(name)], value) if source := self._source(value):
                    self._aliases[name] = source

    def rank(self, name: str, widest: int | None) -> int:
        """`widest` is the highest rank among the tensors settled so far."""
        if name in self._ranks:
            return self._ranks[name]
        if name in self.labels:
            return (widest or 2) - 1
        if name in self._multiplied:
            if name in self._transposed or name.lower().startswith("w"):
                return 2
            attends = {"softmax", "transpose"} <= self._operations and len(self._multiplied) > 2
            return max(widest or (4 if attends and not self._transposed else 2), 2)
        if name == self._tensors[0] and len(name) == 1:
            return widest or 2
        if _VECTOR.fullmatch(name.lower()) and not (name.lower() == "b" and self._paired()):
            return 1
        if self._multiplied and not _FULL.fullmatch(name.lower()):
            return 1
        return widest or 2

    def _paired(self) -> bool:
        return not self._multiplied and "a" in map(str.lower, self._tensors)

    def _note(self, node: ast.AST) -> None:
        match node:
            case ast.BinOp(left, ast.MatMult(), right):
                self._multiplied.update(self._sources([left, right]))
            case ast.Attribute(owner, "T" | "t"):
                self._transposed.update(self._sources([owner]))
            case ast.Attribute(_, "mT"):
                self._operations.add("transpose")
            case ast.Call():
                name, arguments = called(node)
                self._operations.add(name)
                if name in _PRODUCTS:
                    self._multiplied.update(self._sources(arguments))
                if name in ("cross_entropy", "nll_loss"):
                    self.labels.update(self._sources(arguments[1:2]))
                for argument, rank in zip(arguments, _RANKS.get(name, ()), strict=False):
                    if rank and (source := self._source(argument)):
                        self._ranks.setdefault(source, rank)
                for keyword in node.keywords:
                    if keyword.arg == "attn_mask":
                        self._ranks.update(dict.fromkeys(self._sources([keyword.value]), 2))

    def _sources(self, trees: list[ast.expr]) -> Iterator[str]:
        return filter(None, map(self._source, trees))

    def _source(self, tree: ast.expr) -> str | None:
        """The tensor that an expression starts from, as `x` in `F.relu(x.float() * s).T`."""
        match tree:
            case ast.Name(name):
                return self._aliases.get(name, name if name in self._tensors else None)
            case ast.Attribute(owner) | ast.Subscript(owner) | ast.UnaryOp(_, owner):
                return self._source(owner)
            case ast.BinOp(left, _, right):
                return self._source(left) or self._source(right)
            case ast.Call():
                return next(self._sources(called(tree)[1]), None)
        return None
