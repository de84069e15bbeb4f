"""The kernel language for a2 (Ascend 910B): `from cannbot.a2 import *`."""

from cannbot.lang.kernel import KernelDecorator
from cannbot.lang.ub_expressions import maximum, minimum
from cannbot.lang.ub_operands import reset_mask, set_mask
from cannbot.lang.ub_ops import (
    SelectMode,
    abs,
    add,
    adds,
    axpy,
    brcb,
    cadd,
    cast,
    cgadd,
    cgmax,
    cgmin,
    cmax,
    cmin,
    compare,
    compare_scalar,
    cpadd,
    div,
    dup,
    exp,
    gather,
    ln,
    lrelu,
    mul,
    muladddst,
    muls,
    rec,
    relu,
    rsqrt,
    scatter,
    select,
    set_cmpmask,
    shiftls,
    shiftrs,
    sqrt,
    sub,
    vand,
    vmax,
    vmaxs,
    vmin,
    vmins,
    vnot,
    vor,
)
from cannbot.launch import common_api
from cannbot.launch.common_api import *  # noqa: F403

kernel = KernelDecorator("a2")

__all__ = [
    "SelectMode", "abs", "add", "adds", "axpy", "brcb", "cadd", "cast", "cgadd", "cgmax", "cgmin", "cmax",
    "cmin", "compare", "compare_scalar", "cpadd", "div", "dup", "exp", "gather", "kernel", "ln", "lrelu",
    "maximum", "minimum", "mul", "muladddst", "muls", "rec", "relu", "reset_mask", "rsqrt", "scatter",
    "select", "set_cmpmask", "set_mask", "shiftls", "shiftrs", "sqrt", "sub", "vand", "vmax", "vmaxs",
    "vmin", "vmins", "vnot", "vor",
]  # fmt: skip
__all__ += common_api.__all__
