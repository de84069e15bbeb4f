"""Makes nodes, and decides what can be said about sizes that are only known by name."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from cannbot.contract.formula.dims import combined, if_even, names_in, shown, size_of
from cannbot.contract.formula.graph import Dim, Kind, Node, Shape, TensorType
from cannbot.contract.formula.numbers import Number, dtype_of
from cannbot.contract.formula.promotion import is_float
from cannbot.diagnostics import Fault, UsageError

MAX_NODES = 2000
MAX_RANK = 12


class Requirement(NamedTuple):
    """A condition on sizes, kept in a node's `options["requires"]`: `left` is `right`, or at least it."""

    left: Dim
    right: Dim
    exact: bool
    #: What is wrong when it does not hold.
    complaint: str

    def check(self, dims: Mapping[str, int]) -> None:
        left, right = size_of(self.left, dims), size_of(self.right, dims)
        if left < right or (self.exact and left != right):
            names = dict.fromkeys(names_in(self.left) + names_in(self.right))
            sizes = ", ".join(f"{name}={dims[name]}" for name in names)
            raise Fault("contract", self.complaint + (f" when {sizes}" if sizes else ""))


def quoted(text: str) -> str:
    text = " ".join(text.split())
    return f"`{text if len(text) <= 70 else text[:67] + '...'}`"


def described(node: Node) -> str:
    return f"{quoted(node.text)} {shown(node.type.shape)}"


class Builder:
    def __init__(self, dims: Mapping[str, int]) -> None:
        self.dims = dims
        self.nodes: list[Node] = []
        #: The part of the formula being built.
        self.text = ""
        #: What that part requires. Every node made for it carries these.
        self.requirements: list[Requirement] = []

    def begin(self, text: str) -> None:
        self.text, self.requirements = text, []

    def node(
        self,
        op: str,
        kind: Kind,
        inputs: Sequence[Node],
        shape: Sequence[Dim] | None = None,
        dtype: str | None = None,
        reduced: Sequence[Dim] = (),
        **options: Any,
    ) -> Node:
        """The shape and dtype default to the first input's."""
        shape = inputs[0].type.shape if shape is None else tuple(shape)
        if len(self.nodes) >= MAX_NODES:
            raise UsageError(f"the formula has more operations than the limit, {MAX_NODES}")
        if len(shape) > MAX_RANK:
            raise UsageError(f"{quoted(self.text)} has more axes than the limit, {MAX_RANK}")
        if self.requirements:
            options["requires"] = tuple(self.requirements)
        tensor_type = TensorType(dtype or inputs[0].type.dtype, shape)
        self.nodes.append(Node(op, kind, tensor_type, tuple(inputs), options, tuple(reduced), self.text))
        return self.nodes[-1]

    def operand(self, value: Node | Number) -> Node:
        if isinstance(value, Node):
            return value
        node = self.node("number", "constant", (), (), dtype_of(value), value=value)
        node.text = str(value)
        return node

    def fault(self, problem: str, help: str = "") -> Fault:
        return Fault("contract", f"{quoted(self.text)}: {problem}", help)

    def unsupported(self, what: str, help: str = "") -> Fault:
        return Fault("unsupported", f"{quoted(self.text)}: {what} is not supported", help)

    def typical(self, dim: Dim) -> int | None:
        return size_of(dim, self.dims) if all(name in self.dims for name in names_in(dim)) else None

    def require(self, left: Dim, right: Dim, problem: str, exact: bool = False) -> None:
        """Checked now if the typical sizes decide it, and again at each evaluation."""
        requirement = Requirement(left, right, exact, f"{quoted(self.text)}: {problem}")
        if not exact and right == 0 and str(left).isidentifier():
            return
        margin = combined(left, "-", right)
        if isinstance(margin, int) and (margin == 0 or (margin > 0 and not exact)):
            return
        if isinstance(margin, int) and (self.typical(left) is None or self.typical(right) is None):
            raise self.fault(problem)
        if self.typical(left) is not None and self.typical(right) is not None:
            requirement.check(self.dims)
        if requirement not in self.requirements:
            self.requirements.append(requirement)

    def divided(self, dim: Dim, parts: Dim) -> Dim:
        self.require(parts, 1, f"cannot divide into {parts} parts")
        self.require(combined(dim, "%", parts), 0, f"{dim} is not a multiple of {parts}", exact=True)
        return combined(dim, "//", parts)

    def smaller(self, usual: Dim, other: Dim) -> Dim:
        """The smaller at the typical sizes, or else `usual`. It must then stay the smaller."""
        margin = self.typical(combined(other, "-", usual))
        low, high = (other, usual) if margin is not None and margin < 0 else (usual, other)
        self.require(high, low, f"{low} is greater than {high}")
        return low

    def same(self, left: Dim, right: Dim) -> bool:
        """Sizes such as `N // 2` and `N - N // 2` count as the same, which requires that they are."""
        if left == right:
            return True
        if if_even(left) != if_even(right):
            return False
        self.require(left, right, f"{left} differs from {right}", exact=True)
        return True

    def mismatch(self, verb: str, first: Node, second: Node, left: Dim, right: Dim) -> Fault:
        alike = self.typical(left) is not None and self.typical(left) == self.typical(right)
        return Fault(
            "contract",
            f"cannot {verb} {described(first)} and {described(second)}: {left} is not {right}",
            "sizes that are always equal need the same name" if alike else "check the shapes and transposes",
        )

    def broadcast(self, operands: Sequence[Node], skip: int = 0) -> Shape:
        """The common shape, leaving out each operand's last `skip` axes."""
        shape: list[Dim] = []
        owners: list[Node] = []
        for operand in operands:
            for place, dim in enumerate(operand.type.shape[::-1][skip:]):
                if place == len(shape):
                    shape.append(dim)
                    owners.append(operand)
                elif shape[place] == 1:
                    shape[place], owners[place] = dim, operand
                elif dim != 1 and not self.same(shape[place], dim):
                    raise self.mismatch("broadcast", owners[place], operand, shape[place], dim)
        return tuple(reversed(shape))

    def expect_shape(self, node: Node, shape: Sequence[Dim], broadcast: bool = False) -> None:
        actual = node.type.shape
        fits = len(actual) <= len(shape) if broadcast else len(actual) == len(shape)
        pairs = zip(reversed(actual), reversed(shape), strict=False)
        if not fits or not all((broadcast and have == 1) or self.same(want, have) for have, want in pairs):
            verb = "broadcast to" if broadcast else "have the shape"
            raise self.fault(f"{described(node)} must {verb} {shown(tuple(shape))}")

    def expect_rank(self, node: Node, least: int, most: int = MAX_RANK) -> Shape:
        if not least <= len(node.type.shape) <= most:
            span = least if least == most else f"{least} to {most}" if most < MAX_RANK else f"{least} or more"
            raise self.fault(f"{described(node)} must have {span} {'axis' if most == 1 else 'axes'}")
        return node.type.shape

    def refuse_dtype(self, problem: str, help: str = "") -> None:
        """Apart from other faults, because guessing shapes goes on without knowing dtypes."""
        raise self.fault(problem, help)

    def expect_float(self, node: Node) -> None:
        if not is_float(node.type.dtype):
            problem = f"{quoted(node.text)} is {node.type.dtype}, and must be floating-point"
            self.refuse_dtype(problem, "cast it with `.float()`")

    def expect_dtype(self, node: Node, *dtypes: str) -> None:
        if node.type.dtype not in dtypes:
            self.refuse_dtype(f"{quoted(node.text)} is {node.type.dtype}, and must be {' or '.join(dtypes)}")

    def axis(self, node: Node, dim: int, added: int = 0) -> int:
        rank = len(node.type.shape) + added
        if not -rank <= dim < rank:
            raise self.fault(f"{described(node)} has no axis {dim}")
        return dim % rank

    def axes(self, node: Node, dims: Sequence[int] | None) -> tuple[int, ...]:
        """In rising order. None, or none at all, means every axis."""
        if not dims or (not node.type.shape and tuple(dims) in ((0,), (-1,))):
            return tuple(range(len(node.type.shape)))
        axes = sorted(self.axis(node, dim) for dim in dims)
        if len(set(axes)) < len(axes):
            raise self.fault("an axis is named twice")
        return tuple(axes)
