import runpy

import pytest
from support import ROOT, source_of

from cannbot.diagnostics import KernelError

KERNEL = (ROOT / "references" / "diagnostics" / "type-error" / "corrected.py").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("mulls(tile, tile, 2.0)", "did you mean `muls`?"),
        ("tile <<= tile.expp()", "did you mean `exp`?"),
        ("Tensor(DT.fp16, [1, 64])", "did you mean `half`?"),
        ("Tensor(DT.float16, [1, 64])", "did you mean `half`?"),
        ("Tensor(DT.int32, [1, 64])", "did you mean `int`?"),
        ("Tensor(DT.half, [1, 64], Position.ub)", "did you mean `UB`?"),
        ("Tensor(np.float32, [1, 64])", "the signature is Tensor(dtype, shape"),
        ("muls(tile, tile, 2.0, repet=1)", "did you mean `repeat`? the signature is muls(dst, src, val"),
        ("muls(tile, x, 2.0)", "the signature is muls(dst, src, val"),
        ("SEvent(Pipe.V)", "the signature is SEvent(src_pipe, dst_pipe"),
        ("tile.reinterpret()", "the signature is reinterpret(dtype"),
        ("Reg(DT.float)", "from cannbot.a5 import *"),
    ],
)
def test_a_misuse_is_shown_at_its_line_with_a_way_out(tmp_path, line, words):
    path = tmp_path / "k.py"
    path.write_text(KERNEL.replace("muls(tile, tile, 2.0)", line))
    with pytest.raises(KernelError) as caught:
        runpy.run_path(str(path), run_name="__main__")
    (found,) = caught.value.diagnostics
    assert (found.code, source_of(found)) == ("type-error", line)
    assert words in found.help
