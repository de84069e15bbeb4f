"""Adding register instructions to the vector function that is being traced."""

from dataclasses import dataclass
from typing import Any

from cannbot.device.dtypes import DType
from cannbot.device.parts import Position
from cannbot.device.rounding import RoundMode
from cannbot.diagnostics import Fault
from cannbot.isa.arithmetic import FUNCTIONS
from cannbot.isa.instruction import check_position, check_same_dtype
from cannbot.isa.reg.operations import BroadcastLane, CastLanes, Lanewise, Register, RegisterOp, RegLayout
from cannbot.isa.reg.transfers import Load, LoadDist, Store, StoreDist, Transfer
from cannbot.lang.program import Call, RegisterStep, Value
from cannbot.lang.scalars import index_of
from cannbot.lang.tensors import Tensor
from cannbot.lang.tracer import current, expect
from cannbot.lang.ub_expressions import scalar_for


@dataclass(frozen=True)
class CastConfig:
    """`reg_layout` picks the narrow lane within each wide one. Casts to integers always saturate."""

    round_mode: RoundMode = RoundMode.AWAY_FROM_ZERO
    reg_layout: RegLayout = RegLayout.ZERO
    saturate: bool = False
    name: str = ""

    def __post_init__(self) -> None:
        expect(self.round_mode, RoundMode, "round_mode")
        expect(self.reg_layout, RegLayout, "reg_layout")


def open_call() -> Call:
    if call := current().call:
        return call
    advice = "move this into a function decorated with @vf(), and call that from the kernel"
    raise Fault("type-error", "registers exist only inside a @vf() function", advice)


def new_register(dtype: DType, name: str = "", is_mask: bool = False) -> Register:
    open_call()
    return Register(name, expect(dtype, DType, "a register's dtype"), current().site(), is_mask)


def step(kind: type[RegisterOp], scalar: Value | None = None, /, **fields: Any) -> Any:
    open_call()
    tracer = current()
    op = kind(site=tracer.site(), **fields)
    op.check(tracer.device)
    return tracer.emit(RegisterStep(op.site, op, scalar)).op


def lanewise(name: str, dst: Register, srcs: list[Register], scalar: Any, mask: Register | None) -> None:
    function = FUNCTIONS[name]
    sources = (dst, *srcs) if function.reads_dst else tuple(srcs)
    value, dtype = (None, None) if scalar is None else (scalar_for(dst.dtype, scalar), dst.dtype)
    step(Lanewise, value, function=function, dsts=(dst,), srcs=sources, mask=mask, scalar_dtype=dtype)


def cast(dst: Register, src: Register, config: CastConfig | None, mask: Register | None) -> None:
    if config is None and src.dtype is dst.dtype:
        lanewise("vcopy", dst, [src], None, mask)
        return
    config = CastConfig(RoundMode.TO_EVEN) if config is None else expect(config, CastConfig, "config")
    if mask and src.dtype.size < dst.dtype.size and config.reg_layout is not RegLayout.ZERO:
        # The mask picks lanes of the source, whose flags here are not those of the wide lanes.
        whole, src = src, new_register(src.dtype, src.name)
        lanewise("vcopy", src, [whole], None, mask)
        mask = None
    options = {"mode": config.round_mode, "layout": config.reg_layout, "saturate": config.saturate}
    if step(CastLanes, dsts=(dst,), srcs=(src,), mask=mask, **options).is_doubtful:
        current().report(
            "unsupported",
            f"widening {src.dtype.name} to {dst.dtype.name} from RegLayout.ONE is reported to give zeros",
            "load with unpack() and cast from RegLayout.ZERO",
        )


def transfer(kind: type[Transfer], tensor: Tensor, register: Register, **fields: Any) -> None:
    check_position("a register load or store", expect(tensor, Tensor, "the UB operand"), Position.UB)  # type: ignore[arg-type]
    check_same_dtype("a register load or store", tensor, register)
    areas, at = open_call().areas, tensor.pointer()
    places = [(area.allocation, area.slot) for area in areas]
    if (at.allocation, at.slot) not in places:
        places.append((at.allocation, at.slot))
        areas.append(at)
    step(kind, index_of(at.offset), area=places.index((at.allocation, at.slot)), dtype=tensor.dtype, **fields)


def load(dst: Register, src: Tensor, mask: Register | None) -> None:
    """A narrower tensor is unpacked and widened."""
    dist, ratio = src.load_dist, dst.dtype.size // src.dtype.size
    if src.dtype is dst.dtype:
        transfer(Load, src, dst, dsts=(dst,), dist=dist, mask=mask)
        return
    spread = {1: LoadDist.NORMAL, 2: LoadDist.UNPACK, 4: LoadDist.UNPACK4}.get(ratio)
    if dist is not LoadDist.SINGLE_VALUE and ratio != 1:
        if spread is None or dist not in (LoadDist.NORMAL, spread):
            raise _no_conversion(f"load {src.dtype.name} into a {dst.dtype.name} register", src.dtype)
        dist = spread
    raw = new_register(src.dtype, src.name)
    transfer(Load, src, raw, dsts=(raw,), dist=dist)
    cast(dst, raw, None, mask if ratio else None)
    if not ratio:
        step(BroadcastLane, dsts=(dst,), srcs=(dst,), mask=mask)


def store(dst: Tensor, src: Register, dist: StoreDist, mask: Register | None) -> None:
    """A wider register is narrowed and packed."""
    if src.dtype is not dst.dtype:
        ratio = src.dtype.size // dst.dtype.size
        packed = {1: StoreDist.NORMAL, 2: StoreDist.DOWNSAMPLE, 4: StoreDist.PACK4}.get(ratio)
        if dist is not StoreDist.SINGLE_VALUE and ratio != 1:
            if packed is None or dist not in (StoreDist.NORMAL, packed):
                raise _no_conversion(f"store a {src.dtype.name} register as {dst.dtype.name}", dst.dtype)
            dist = packed
        converted = new_register(dst.dtype, src.name)
        cast(converted, src, None, None)
        src = converted
    transfer(Store, dst, src, srcs=(src,), dist=dist, mask=mask)


def _no_conversion(what: str, dtype: DType) -> Fault:
    advice = f"go through a Reg(DT.{dtype.name}), and convert with astype"
    return Fault("type-error", f"one instruction cannot {what} in this way", advice)
