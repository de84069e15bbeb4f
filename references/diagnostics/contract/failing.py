from cannbot.a2 import *


@kernel()
def double(x: GMTensor, out: GMTensor, M: Var):
    row = Tensor(DT.float, [1, 64], Position.UB)
    result = Tensor(DT.float, [1, 64], Position.UB)
    with auto_sync():
        for i in range(GetVecIdx(), M, GetVecNum()):
            row <<= x[i, :]
            result <<= row * 2.0
            out[i, :] <<= result
    return out
