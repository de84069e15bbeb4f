"""A contract. A field that is None is still open."""

from dataclasses import dataclass, field
from typing import Any

from cannbot.contract.document import Document
from cannbot.contract.formula.dims import names_in
from cannbot.contract.formula.graph import Shape
from cannbot.contract.formula.parse import number_names
from cannbot.diagnostics import Fault

VERSION = 1


def formula_dims(formula: str) -> set[str]:
    """Of the names that stand for numbers, those with a capital are dimensions; the others are scalars."""
    return {name for name in number_names(formula) if name[0].isupper()} if formula else set()


@dataclass
class Operand:
    dtype: str | None = None
    shape: Shape | None = None
    layout: str = "row-major"
    broadcast: str | None = None
    staging: str | None = None
    #: The least and greatest value that an input may hold. Either may be a size such as "C - 1".
    range: tuple[Any, Any] | None = None


@dataclass
class Scalar:
    dtype: str | None = None
    value: int | float | None = None


@dataclass
class Contract:
    document: Document
    name: str
    formula: str | None = None
    device: str | None = None
    topology: str | None = None
    inputs: dict[str, Operand] = field(default_factory=dict)
    scalars: dict[str, Scalar] = field(default_factory=dict)
    outputs: dict[str, Operand] = field(default_factory=dict)
    dims: dict[str, int] = field(default_factory=dict)
    tails: dict[str, int] | None = None
    #: The largest size that a ragged dimension may take.
    limits: dict[str, int] = field(default_factory=dict)
    reduction_axes: Shape | None = None
    accumulate: str | None = None
    post: str | None = None
    accumulation: str | None = None
    #: `rtol` and `atol`, in place of the tolerance that the dtypes give.
    tolerance: dict[str, float] = field(default_factory=dict)
    assumptions: list[dict[str, Any]] = field(default_factory=list)

    @property
    def dim_names(self) -> list[str]:
        shapes = [operand.shape or () for operand in self.inputs.values()]
        in_shapes = [name for shape in shapes for dim in shape for name in names_in(dim)]
        in_formula = sorted(formula_dims(self.formula or "") - {*self.scalars, *self.inputs})
        return list(dict.fromkeys([*in_shapes, *self.dims, *in_formula]))

    def contradiction(self, path: str, problem: str, help: str = "") -> Fault:
        return Fault(
            "contract", f"`{path}`: {problem}", help, site=self.document.site(tuple(path.split(".")))
        )
