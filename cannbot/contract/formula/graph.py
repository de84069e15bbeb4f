"""The typed graph of a formula."""

from dataclasses import dataclass, field
from typing import Any, Literal

#: A size: a number, the name of a dimension, or an integer expression of names such as "N // 2".
Dim = int | str
Shape = tuple[Dim, ...]

#: What sort of work a node is. A "view" only moves elements; a "reduction" also covers softmax, norms,
#: scans and sorts, which all look along an axis; an "attention" holds two matmuls and a softmax.
Kind = Literal["input", "constant", "view", "cast", "elementwise", "reduction", "matmul", "attention"]


@dataclass(frozen=True)
class TensorType:
    #: PyTorch's name without the prefix, such as "float16" or "bool".
    dtype: str
    shape: Shape


@dataclass(eq=False)
class Node:
    #: One name for all spellings of an operation, such as "matmul" or "softmax". An input has "input".
    op: str
    kind: Kind
    type: TensorType
    inputs: tuple["Node", ...] = ()
    options: dict[str, Any] = field(default_factory=dict)
    #: The sizes that it sums, scans or searches along.
    reduced: Shape = ()
    #: An input's name; for other nodes, the formula's text.
    text: str = ""


@dataclass
class Graph:
    inputs: dict[str, Node]
    #: By the name assigned to each. Bare expressions are named "y", or "y0", "y1" and so on.
    outputs: dict[str, Node]
    #: Every node that an output needs, each after its inputs.
    nodes: list[Node]
