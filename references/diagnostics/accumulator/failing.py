import numpy as np

from cannbot.a2 import *


@kernel()
def gram(x: GMTensor, y: GMTensor):
    tile = Tensor(DT.half, [16, 16], Position.L1)
    total = Tensor(DT.float, [16, 16], Position.L0C)
    with auto_sync():
        for k in range(0, 32, 16):
            tile <<= x[:, k : k + 16]
            matmul(total, tile, tile, is_init=False)  # the first step adds too
        y[:, :] <<= total
    return y


if __name__ == "__main__":
    x = np.random.default_rng(0).integers(-4, 5, (16, 32))
    y = OpExec(gram, simulator=True, cores=1)(x.astype(np.float16), np.empty((16, 16), np.float32))
    np.testing.assert_allclose(y, x @ x.T)
