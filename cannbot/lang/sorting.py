"""Sorting in UB. A record is 8 bytes: a value and its index. The order is descending."""

from cannbot.diagnostics import Fault
from cannbot.isa.vector.sort import MergeSort, Sort32
from cannbot.lang.index import Int, ceil_div
from cannbot.lang.program import Pointer
from cannbot.lang.routes import Size, given
from cannbot.lang.scalars import Scalar, index_of
from cannbot.lang.tensors import Tensor
from cannbot.lang.tracer import expect, issue

_RECORD = 8


def _elements(tensor: Tensor) -> Int:
    return tensor.size[0] * tensor.size[1]


def sort32(dst: Tensor, src: Tensor, idx: Tensor, repeat: Size = None) -> None:
    """Each repeat sorts 32 values, with their uint32 indices, into 32 records."""
    operands = {
        name: expect(t, Tensor, name).pointer() for name, t in (("dst", dst), ("src", src), ("indices", idx))
    }
    issue(Sort32, repeat=given(repeat, ceil_div(_elements(src), 32)), **operands)


def mergesort4(
    dst: Tensor, src: Tensor, length_per_blk: Size = None, repeat: Size = None, *, length_per_seq: Size = None
) -> None:
    """Each repeat merges four consecutive runs of that many records."""
    if length_per_blk is None and length_per_seq is None:
        raise Fault("type-error", "`mergesort4` needs length_per_blk, the number of records in each run")
    length = index_of(length_per_seq if length_per_blk is None else length_per_blk, "length_per_blk")
    first = expect(src, Tensor, "src").pointer()
    start = index_of(first.offset)
    runs = tuple(
        Pointer(first.allocation, first.slot, start + length * (n * _RECORD), src.dtype) for n in range(4)
    )
    records = _elements(src) * src.dtype.size // _RECORD
    times = ceil_div(records, length * 4) if repeat is None else index_of(repeat)
    issue(MergeSort, dst=expect(dst, Tensor, "dst").pointer(), srcs=runs, lengths=(length,) * 4, repeat=times)


def mergesort_2seq(dst: Tensor, src1: Tensor, src2: Tensor, size1: Scalar, size2: Scalar) -> None:
    """Merges two runs of size1 and size2 records."""
    runs = expect(src1, Tensor, "src1").pointer(), expect(src2, Tensor, "src2").pointer()
    lengths = index_of(size1), index_of(size2)
    issue(MergeSort, dst=expect(dst, Tensor, "dst").pointer(), srcs=runs, lengths=lengths, repeat=1)
