"""The names that kernel files of both devices import."""

from cannbot.device.dtypes import DT
from cannbot.device.parts import Pipe, Position
from cannbot.device.rounding import RoundMode
from cannbot.diagnostics import KernelError
from cannbot.isa.arithmetic import CompareMode
from cannbot.isa.fixpipe import DualMode
from cannbot.lang.control import Elif, Else, If, break_, continue_, cube_scope, range, unroll, vec_scope
from cannbot.lang.cube import matmul, mmad
from cannbot.lang.debug import DcciDst, EntireType, clean_dcache, dump_tensor, inline, sim_print
from cannbot.lang.global_tensors import GMTensor, split_workspace
from cannbot.lang.kernel import func
from cannbot.lang.reg.vf import vf
from cannbot.lang.routes import (
    gm_to_l1_nd2nz,
    gm_to_ub_pad,
    l0c_to_gm_nz2nd,
    l0c_to_l1,
    l0c_to_ub,
    l1_to_l0,
    set_constant_to_l1,
    ub_to_gm_pad,
    ub_to_l1_nd2nz,
    ub_to_l1_nz,
    ub_to_ub,
)
from cannbot.lang.scalar_functions import (
    Align8,
    Align16,
    Align32,
    Align64,
    Align128,
    Align256,
    CeilDiv,
    GetCubeIdx,
    GetCubeNum,
    GetSubBlockIdx,
    GetVecIdx,
    GetVecNum,
    Max,
    Min,
    scalar_sqrt,
    var_add,
    var_div,
    var_mod,
    var_mul,
    var_sub,
)
from cannbot.lang.scalars import Var
from cannbot.lang.sorting import mergesort4, mergesort_2seq, sort32
from cannbot.lang.sync import (
    CvMutex,
    DEvent,
    QEvent,
    SEvent,
    TEvent,
    VcMutex,
    allcube_ready,
    allcube_wait,
    allvec_ready,
    allvec_wait,
    atomic_add,
    atomic_max,
    atomic_min,
    auto_sync,
    bar_all,
    bar_fix,
    bar_m,
    bar_mte1,
    bar_mte2,
    bar_mte3,
    bar_v,
    cube_ready,
    setflag,
    vec_ready,
    wait_cube,
    wait_vec,
    waitflag,
)
from cannbot.lang.tensors import DBuff, QBuff, TBuff, Tensor, reinterpret, reset_cache
from cannbot.launch.op_exec import OpExec

__all__ = [
    "Align128", "Align16", "Align256", "Align32", "Align64", "Align8", "CeilDiv", "CompareMode", "CvMutex",
    "DBuff", "DEvent", "DT", "DcciDst", "DualMode", "Elif", "Else", "EntireType", "GMTensor", "GetCubeIdx",
    "GetCubeNum", "GetSubBlockIdx", "GetVecIdx", "GetVecNum", "If", "KernelError", "Max", "Min", "OpExec",
    "Pipe", "Position", "QBuff", "QEvent", "RoundMode", "SEvent", "TBuff", "TEvent", "Tensor", "Var",
    "VcMutex", "allcube_ready", "allcube_wait", "allvec_ready", "allvec_wait", "atomic_add", "atomic_max",
    "atomic_min", "auto_sync", "bar_all", "bar_fix", "bar_m", "bar_mte1", "bar_mte2", "bar_mte3", "bar_v",
    "break_", "clean_dcache", "continue_", "cube_ready", "cube_scope", "dump_tensor", "func",
    "gm_to_l1_nd2nz", "gm_to_ub_pad", "inline", "l0c_to_gm_nz2nd", "l0c_to_l1", "l0c_to_ub", "l1_to_l0",
    "matmul", "mergesort4", "mergesort_2seq", "mmad", "range", "reinterpret", "reset_cache", "scalar_sqrt",
    "set_constant_to_l1", "setflag", "sim_print", "sort32", "split_workspace", "ub_to_gm_pad",
    "ub_to_l1_nd2nz", "ub_to_l1_nz", "ub_to_ub", "unroll", "var_add", "var_div", "var_mod", "var_mul",
    "var_sub", "vec_ready", "vec_scope", "vf", "wait_cube", "wait_vec", "waitflag",
]  # fmt: skip
