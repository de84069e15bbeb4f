"""From a formula's text to its typed graph."""

import ast
from collections.abc import Mapping
from typing import Any

from cannbot.contract.formula.builder import Builder
from cannbot.contract.formula.dims import names_in, normalised
from cannbot.contract.formula.expressions import Reader
from cannbot.contract.formula.graph import Graph, Node, TensorType
from cannbot.contract.formula.names import free_names, number_names, size_names
from cannbot.contract.formula.numbers import Symbolic, dtype_of, from_dim
from cannbot.contract.formula.operations.table import spoken
from cannbot.contract.formula.promotion import DTYPE_NAMES
from cannbot.contract.formula.syntax import site, statements
from cannbot.diagnostics import Fault, UsageError
from cannbot.suggest import choose, did_you_mean

__all__ = ["free_names", "number_names", "parse_formula", "size_names"]


def parse_formula(
    text: str, inputs: Mapping[str, TensorType], scalars: Mapping[str, int | float], dims: Mapping[str, int]
) -> Graph:
    """`dims` holds the typical sizes, and may lack some."""
    builder = Builder(dims)
    sizes = [name for tensor in inputs.values() for dim in tensor.shape for name in names_in(dim)]
    given: dict[str, Any] = {name: from_dim(name) for name in (*size_names(text), *sizes, *dims)}
    given |= {name: Symbolic("scalar", (name, value), dtype_of(value)) for name, value in scalars.items()}
    tensors = {name: input_node(builder, name, tensor) for name, tensor in inputs.items()}
    outputs = Scope(builder, given | tensors).outputs(text)
    needed = set(outputs.values())
    for node in reversed(builder.nodes):
        if node in needed:
            needed.update(node.inputs)
    return Graph(tensors, outputs, [node for node in builder.nodes if node in needed])


def input_node(builder: Builder, name: str, tensor: TensorType) -> Node:
    builder.begin(name)
    dtype = DTYPE_NAMES[choose("dtype", tensor.dtype, DTYPE_NAMES)]
    return builder.node("input", "input", (), [normalised(dim) for dim in tensor.shape], dtype)


class Scope:
    """Reads a formula's statements in order."""

    def __init__(self, builder: Builder, given: Mapping[str, Any]) -> None:
        self._reader = Reader(builder, self.look_up)
        self._given = given
        self._assigned: dict[str, Any] = {}
        self._unread: dict[str, Any] = {}

    def look_up(self, name: str) -> Any:
        self._unread.pop(name, None)
        for values in (self._assigned, self._given):
            if name in values:
                return values[name]
        advice = did_you_mean(name, [*self._assigned, *self._given])
        raise Fault("contract", f"`{name}` is not an input, a scalar or a dimension", advice)

    def outputs(self, text: str) -> dict[str, Node]:
        results: list[tuple[str | None, Any]] = []
        for statement in statements(text):
            try:
                if isinstance(statement, ast.Assign):
                    value = self._reader.value(statement.value)
                    for target in statement.targets:
                        self._assign(target, value)
                elif isinstance(statement, ast.Return) and statement.value:
                    results = self._returned(statement.value)
            except Fault as fault:
                fault.site = fault.site or site(statement.lineno)
                raise
        results = results or [(name, value) for name, value in self._unread.items() if _tensors(value)]
        if not results:
            raise Fault("contract", "the formula computes no tensor", site=site(statement.lineno))
        return self._named(results)

    def _assign(self, target: ast.expr, value: Any) -> None:
        if isinstance(target, ast.Name):
            self._assigned[target.id] = value
            self._unread.pop(target.id, None)
            if target.id != "_":
                self._unread[target.id] = value
        elif not isinstance(target, ast.Tuple | ast.List):
            advice = "assign to a name; `torch.where` and `torch.cat` replace part of a tensor"
            raise UsageError(f"cannot assign to `{ast.unparse(target)}`", advice)
        elif not isinstance(value, tuple) or len(value) != len(target.elts):
            raise Fault("contract", f"cannot unpack {spoken(value)} into `{ast.unparse(target)}`")
        else:
            for part, item in zip(target.elts, value, strict=True):
                self._assign(part, item)

    def _returned(self, tree: ast.expr) -> list[tuple[str | None, Any]]:
        results = []
        for part in tree.elts if isinstance(tree, ast.Tuple | ast.List) and tree.elts else [tree]:
            if not _tensors(value := self._reader.value(part)):
                raise Fault("contract", f"an output must be a tensor, not {spoken(value)}")
            results.append((part.id if isinstance(part, ast.Name) else None, value))
        return results

    def _named(self, results: list[tuple[str | None, Any]]) -> dict[str, Node]:
        """Outputs and inputs are bound to a kernel by name, so no name is used twice."""
        count = sum(len(_tensors(value)) for _, value in results)
        taken = {*self._given, *(name for name, _ in results)}
        outputs: dict[str, Node] = {}
        for name, value in results:
            for place, node in enumerate(_tensors(value)):
                chosen = name if node is value or not name else f"{name}{place}"
                if not chosen or chosen in outputs or chosen in self._given:
                    number = len(outputs) if count > 1 else ""
                    chosen = f"y{number}" if f"y{number}" not in taken else f"out{number}"
                    while chosen in taken or chosen in outputs:
                        chosen += "_"
                outputs[chosen] = node
        return outputs


def _tensors(value: object) -> tuple[Node, ...]:
    items = value if isinstance(value, tuple) else (value,)
    return items if all(isinstance(item, Node) for item in items) else ()
