"""The kernel language for a5 (Ascend 950): `from cannbot.a5 import *`."""

from cannbot.isa.reg.operations import MaskType, RegLayout
from cannbot.isa.reg.transfers import LoadDist, StoreDist, VfPipe
from cannbot.lang.reg.masks import MaskReg
from cannbot.lang.reg.steps import CastConfig
from cannbot.lang.reg.values import Reg, RegList
from cannbot.lang.reg.calls import abs, add, adds, arange, axpy, cadd, cast, cgadd, cgmax, cgmin, cmax, cmin, compare, cpadd, deinterleave, div, dup, exp, gather, gather_mask, interleave, ln, log, log2, log10, lrelu, mask_and, mask_deinterleave, mask_interleave, mask_mov, mask_not, mask_or, mask_pack, mask_sel, mask_unpack, mask_xor, move_mask_spr, mul, muladddst, muls, neg, prelu, reg_to_ub, reg_to_ub_continuous, reg_to_ub_downsample, reg_to_ub_pack4, reg_to_ub_scatter, reg_to_ub_single, relu, select, shiftls, shiftrs, sqrt, sub, ub_to_reg, ub_to_reg_brcb, ub_to_reg_continuous, ub_to_reg_downsample, ub_to_reg_gather, ub_to_reg_single, ub_to_reg_unpack, ub_to_reg_unpack4, ub_to_reg_upsample, update_mask, vand, vcopy, vf_barrier, vmax, vmaxs, vmin, vmins, vnot, vor, vxor
from cannbot.lang.kernel import KernelDecorator
from cannbot.launch import common_api
from cannbot.launch.common_api import *  # noqa: F403

kernel = KernelDecorator("a5")

__all__ = [
    "CastConfig", "LoadDist", "MaskReg", "MaskType", "Reg", "RegLayout", "RegList", "StoreDist", "VfPipe",
    "abs", "add", "adds", "arange", "axpy", "cadd", "cast", "cgadd", "cgmax", "cgmin", "cmax", "cmin",
    "compare", "cpadd", "deinterleave", "div", "dup", "exp", "gather", "gather_mask", "interleave",
    "kernel", "ln", "log", "log10", "log2", "lrelu", "mask_and", "mask_deinterleave", "mask_interleave",
    "mask_mov", "mask_not", "mask_or", "mask_pack", "mask_sel", "mask_unpack", "mask_xor", "move_mask_spr",
    "mul", "muladddst", "muls", "neg", "prelu", "reg_to_ub", "reg_to_ub_continuous", "reg_to_ub_downsample",
    "reg_to_ub_pack4", "reg_to_ub_scatter", "reg_to_ub_single", "relu", "select", "shiftls", "shiftrs",
    "sqrt", "sub", "ub_to_reg", "ub_to_reg_brcb", "ub_to_reg_continuous", "ub_to_reg_downsample",
    "ub_to_reg_gather", "ub_to_reg_single", "ub_to_reg_unpack", "ub_to_reg_unpack4", "ub_to_reg_upsample",
    "update_mask", "vand", "vcopy", "vf_barrier", "vmax", "vmaxs", "vmin", "vmins", "vnot", "vor", "vxor",
]  # fmt: skip
__all__ += common_api.__all__
