"""What a file says about the kernel that is wanted."""

from dataclasses import dataclass, field

from cannbot.contract.formula.graph import TensorType


@dataclass
class Found:
    name: str
    #: None for an existing kernel, whose formula cannot be read off.
    formula: str | None = None
    #: None where only the name is known. A kernel's parameters are in its own order.
    inputs: dict[str, TensorType | None] = field(default_factory=dict)
    #: Only an existing kernel names these.
    outputs: dict[str, TensorType | None] = field(default_factory=dict)
    scalars: dict[str, int | float | None] = field(default_factory=dict)
    dims: dict[str, int] = field(default_factory=dict)
    #: Dimensions that the formula or a weight ties to one size, so that they cannot vary.
    fixed_dims: set[str] = field(default_factory=set)
    #: The least and greatest value of inputs that are valid only in a range, such as class indices.
    ranges: dict[str, tuple[float | str, float | str]] = field(default_factory=dict)
    device: str | None = None
    #: A contract field, its value, and why it was taken so.
    assumptions: list[tuple[str, str, str]] = field(default_factory=list)
