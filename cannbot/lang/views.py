"""What on-chip and GM tensors share: slicing, and `<<=`."""

from typing import Any, Self

from cannbot.device.dtypes import DType
from cannbot.diagnostics import Fault
from cannbot.lang.index import Int
from cannbot.lang.scalars import distance, index_of
from cannbot.lang.tracer import current


def cut(item: Any, length: Int) -> tuple[Int, Int]:
    """The start and size that an index or a slice selects from `length` elements."""

    def from_end(bound: Any) -> Any:
        return length + bound if isinstance(bound, int) and bound < 0 else bound

    if not isinstance(item, slice):
        return index_of(from_end(item)), 1
    if item.step is not None and not (isinstance(item.step, int) and item.step == 1):
        advice = "copy the whole range, then pick elements with a gather or a block stride"
        raise Fault("type-error", "a slice of a tensor must have step 1: DMA moves runs of bytes", advice)
    start = 0 if item.start is None else from_end(item.start)
    return index_of(start), distance(start, length if item.stop is None else from_end(item.stop))


def sizes_of(shape: Any, what: str) -> tuple[Int, ...]:
    if not isinstance(shape, list | tuple):
        raise Fault("type-error", f"the shape of {what} must be a list of sizes, not {type(shape).__name__}")
    sizes = tuple(index_of(size, "a tensor's size") for size in shape)
    if any(isinstance(size, int) and size < 1 for size in sizes):
        raise Fault("type-error", f"the sizes of {what} must be positive, not {list(shape)}")
    return sizes


class Assignable:
    """Makes `x[i] <<= y`, which Python ends by storing the result back, and `x[i] = y` do the same."""

    #: What it is a part of.
    storage: Any

    def __getitem__(self, key: Any) -> Any:
        raise NotImplementedError

    def __setitem__(self, key: Any, value: Any) -> None:
        is_stored_back = current().shared.pop(Assignable, None) is value and value.storage is self.storage
        if not is_stored_back:
            self[key].__ilshift__(value)

    def assigned(self) -> Self:
        current().shared[Assignable] = self
        return self

    def __iter__(self) -> Any:
        raise Fault(
            "type-error", f"Python cannot loop over a {type(self).__name__}", "index it in a range loop"
        )


class View(Assignable):
    dtype: DType

    def __ilshift__(self, source: Any) -> Self:
        from cannbot.lang.routes import copy

        copy(self, source)
        return self.assigned()
