"""The repeats and strides that a vector call on UB takes from its views, and the traps in them."""

from typing import Any

from cannbot.device.parts import REPEAT, Pipe, Side
from cannbot.isa.sync import SetMask
from cannbot.isa.vector.base import Strided
from cannbot.lang.index import Int, ceil_div
from cannbot.lang.routes import Size, given
from cannbot.lang.scalars import Scalar, index_of, value_of
from cannbot.lang.tensors import Tensor
from cannbot.lang.tracer import current, expect, issue

_WORD = 2**64 - 1


def _is_tall(tensor: Tensor) -> bool:
    return isinstance(tensor.size[0], int) and tensor.size[0] > 1


def _skips_columns(tensor: Tensor) -> bool:
    cols, pitch = tensor.size[1], tensor.full[1]
    return _is_tall(tensor) and isinstance(cols, int) and isinstance(pitch, int) and cols != pitch


def strided(
    tensor: Any, block_stride: Size, repeat_stride: Size, lanes: int = 0, *, is_flat: bool = False
) -> Strided:
    """`lanes` is how many elements a repeat takes, where that is fewer than fill 256 bytes."""
    c0 = expect(tensor, Tensor, "a vector operand").dtype.C0
    (rows, cols), lanes = tensor.size, lanes or tensor.dtype.lanes
    block: Int = 1
    repeat: Int = lanes * tensor.dtype.size * 8 // REPEAT
    if cols in (lanes, c0) and not is_flat:
        block, repeat = int(cols == lanes), 0 if rows == 1 else tensor.full[1] // c0
    elif repeat_stride is None and not is_flat and _skips_columns(tensor):
        current().report(
            "bounds",
            f"this slice of `{tensor.name}` has {cols} of {tensor.full[1]} columns, but a vector "
            "instruction runs straight on through the columns that it leaves out",
            f"work on {lanes} columns at a time, or pass the repeat and its strides",
        )
    return Strided(tensor.pointer(), given(block_stride, block), given(repeat_stride, repeat))  # type: ignore[arg-type]


def repeats(tensor: Tensor, repeat: Size, lanes: int = 0) -> Int:
    if repeat is not None:
        return index_of(repeat)
    return ceil_div(tensor.size[0] * tensor.size[1], lanes or tensor.dtype.lanes)


def check_row_statistics(dst: Tensor, srcs: list[Tensor], has_own_strides: bool) -> None:
    """An [M, 8] operand holds one block for each row, which fits only a target one repeat wide."""
    c0, lanes = dst.dtype.C0, dst.dtype.lanes
    if has_own_strides:
        return
    if dst.size[1] == c0 and _is_tall(dst):
        current().report(
            "bounds",
            f"`{dst.name}` is one block wide, so this writes only an eighth of its rows",
            "compute on a packed [1, M] row and spread it with brcb afterwards, or pass count=",
        )
    elif isinstance(dst.size[1], int) and dst.size[1] not in (lanes, c0):
        for src in srcs:
            if src.size[1] == c0 and _is_tall(src):
                current().report(
                    "bounds",
                    f"`{src.name}` gives one block to each repeat, but a row of `{dst.name}` is not "
                    "one repeat, so rows meet the wrong block",
                    f"slice the other operands to {lanes} columns, and loop over those slices",
                )


def counted(count: Size, count_per_rep: Size) -> dict[str, Any]:
    return {
        "count": None if count is None else index_of(count),
        "count_per_repeat": None if count_per_rep is None else index_of(count_per_rep),
    }


def restore_mask(count: Size, count_per_rep: Size) -> None:
    """A counted call leaves the mask full."""
    if count is not None or count_per_rep is not None:
        tracer = current()
        with tracer.deferred(lambda: SetMask in tracer.shared):
            reset_mask()


def set_mask(mask_high: Scalar, mask_low: Scalar) -> None:
    """The lanes of every repeat that later vector calls work on: bit i of the 128 is lane i."""
    current().shared[SetMask] = True
    issue(SetMask, (Side.VEC, Pipe.S), high=index_of(mask_high), low=index_of(mask_low))


def reset_mask() -> None:
    issue(SetMask, (Side.VEC, Pipe.S), high=_WORD, low=_WORD)


def scalar_operand(value: Scalar) -> tuple[Any]:
    if isinstance(value, float) and abs(value) == float("inf"):
        advice = "use -1e30 to mask floats, or -65504 for half"
        current().report(
            "unsupported", "an infinite scalar is reported to mask unreliably on a2", advice, "note"
        )
    return (value_of(value),)
