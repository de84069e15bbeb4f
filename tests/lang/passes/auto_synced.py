"""Random programs with no sync but auto_sync, each written twice: as a kernel, and as sequential NumPy."""

import random

SLOTS = {"Tensor": 1, "DBuff": 2, "TBuff": 3, "QBuff": 4}
ROWS = 6
A5_VECTOR_OPS = """
@vf()
def add(dst: Tensor, a: Tensor, b: Tensor):
    left, right = Reg(DT.float), Reg(DT.float)
    for at in range(0, 128, 64):
        left <<= a[at]
        right <<= b[at]
        dst[at] <<= left + right
@vf()
def dup(dst: Tensor, value: Var):
    filler = Reg(DT.float)
    for at in range(0, 128, 64):
        dst[at] <<= filler.fill(value)
"""
#: The names, the declaration, and the NumPy shape and dtype of each kind of buffer.
BUFFERS = {
    "ub": (["u0", "u1", "u2"], "DT.float, [2, 64], Position.UB", "2, 64), np.float32"),
    "left": (["a0", "a1"], "DT.half, [16, 16], Position.L1", "16, 16), np.float16"),
    "right": (["b0"], "DT.half, [16, 16], Position.L1", "16, 16), np.float16"),
    "sum": (["c0", "c1"], "DT.float, [16, 16], Position.L0C", "16, 16), np.float32"),
}


class AutoSynced:
    """`rows` belongs to a lane and `tiles` to a cube. Products with permutation matrices are exact."""

    def __init__(self, seed):
        self._random = rng = random.Random(seed)
        self.device, self._slots, self._depth, self._loops = rng.choice(["a2", "a5"]), {}, 1, []
        self.kernel = [f"from cannbot.{self.device} import *", A5_VECTOR_OPS * (self.device == "a5")]
        self.kernel += ["@kernel()", "def random_kernel(x, y, shuffles, rows, tiles, zero: Var, three: Var):"]
        self.reference = [
            "import numpy as np",
            "def reference(x, y, shuffles, rows, tiles, zero, three, core):",
        ]
        self._both("core, me, step, v = GetCubeIdx(), GetVecIdx(), Var(0), Var(0.0)", "step, v = 0, 0.0")
        for names, declaration, array in BUFFERS.values():
            for name in names:
                kind = rng.choice(list(SLOTS))
                self._slots[name] = SLOTS[kind]
                self._both(f"{name} = {kind}({declaration})", f"{name} = np.empty(({SLOTS[kind]}, {array})")
        for pair in rng.sample(
            ["MTE2, Pipe.V", "V, Pipe.MTE2", "V, Pipe.MTE3", "V, Pipe.S", "M, Pipe.MTE1"], 2
        ):
            self._both(f"QEvent(Pipe.{pair}), SEvent(Pipe.{pair})", "pass")  # leaves auto_sync one id
        self._kinds = rng.choice([[self._vector], [self._cube], [self._vector, self._cube]])
        self._nest("with auto_sync():", "if True:", self._fill)
        for _ in range(3):
            self._block(is_synced=False)
        self._nest("with auto_sync():", "if True:", self._empty)
        self._both("return rows, tiles", "return")

    def _both(self, kernel, reference=None):
        self.kernel.append("    " * self._depth + kernel)
        self.reference.append("    " * self._depth + (reference or kernel))

    def _nest(self, kernel, reference, body):
        self._both(kernel, reference)
        self._depth += 1
        body()
        self._depth -= 1

    def _slot(self, name, index):
        slots = self._slots[name]
        return name if slots == 1 else f"{name}[{index}]", f"{name}[({index}) % {slots}]"

    def _all(self, kind):
        if (self._vector if kind == "ub" else self._cube) not in self._kinds:
            return []
        return [self._slot(name, slot) for name in BUFFERS[kind][0] for slot in range(self._slots[name])]

    def _index(self):
        return self._random.choice(["0", "1", "step", "step + 1", *self._loops, *self._loops])

    def _any(self, kind):
        return self._slot(self._random.choice(BUFFERS[kind][0]), self._index())

    def _copy(self, dst, src):
        self._both(f"{dst[0]} <<= {src[0]}", f"{dst[1]}[...] = {src[1]}")

    def _matmul(self, dst, is_init=True):
        a, b = self._any("left"), self._any("right")
        product = f"{a[1]}.astype(np.float32) @ {b[1]}.astype(np.float32).T"
        self._both(
            f"matmul({dst[0]}, {a[0]}, {b[0]}, is_init={is_init})",
            f"{dst[1]}[...] {'=' if is_init else '+='} {product}",
        )

    def _fill(self):
        for kind, source in (("ub", "x[0:2, :]"), ("left", "y[0, :, :]"), ("right", "shuffles[0, :, :]")):
            for slot in self._all(kind):
                self._copy(slot, (source, source))
        for slot in self._all("sum"):
            self._matmul(slot)

    def _empty(self):
        """Every slot goes to the outputs, after the part that the random code works on."""
        for place, slot in enumerate(self._all("ub")):
            self._copy(_rows(f"{ROWS + 2 * place}:{ROWS + 2 * place + 2}"), slot)
        for place, slot in enumerate(self._all("sum")):
            self._copy(_tile(ROWS + place), slot)

    def _condition(self):
        return f"({self._index()} + core) % {self._random.randint(2, 3)} == {self._random.randint(0, 1)}"

    def _block(self, is_synced):
        rng = self._random
        for _ in range(rng.randint(2, 4) if is_synced else rng.randint(1, 2)):
            roll = rng.random() if self._depth < 5 else 1
            if roll < 0.2:
                index, trips = (
                    f"i{len(self._loops)}",
                    rng.choice(["zero", "1", "2", "three", "5", *self._loops]),
                )
                self._loops.append(index)
                self._nest(f"for {index} in range({trips}):", None, lambda: self._block(is_synced))
                self._loops.pop()
            elif roll < 0.32:
                self._nest(f"if {self._condition()}:", None, lambda: self._block(is_synced))
                if rng.random() < 0.5:
                    self._nest("else:", None, lambda: self._block(is_synced))
            elif roll < 0.42 and self._loops:
                self._nest(
                    f"if {self._condition()}:", None, lambda: self._both(rng.choice(["break", "continue"]))
                )
            elif not is_synced:
                self._nest("with auto_sync():", "if True:", lambda: self._block(True))
            else:
                rng.choice(self._kinds)()
                if rng.random() < 0.2:
                    self._both("step += 1")

    def _vector(self):
        rng, slot, top = self._random, self._any("ub"), f"({self._index()}) % {ROWS - 1}"
        pair, column, row = f"{top}:{top} + 2", rng.randrange(64), rng.randrange(2)
        element = f"[{row}:{row + 1}, {column}:{column + 1}]"
        in_gm = f"rows[me, {top}:{top} + 1, {column}:{column + 1}]", f"rows[{top}, {column}]"
        match rng.randrange(12):
            case 0:
                self._copy(slot, [f"x[{pair}, :]"] * 2)
            case 1:
                self._copy([f"{name}[{row}:{row + 1}, :]" for name in slot], _rows(f"{top}:{top} + 1"))
            case 2:
                self._copy(slot, _rows(pair))
            case 3:
                self._copy(_rows(pair), slot)
            case 4:
                kernel, reference = _rows(pair)
                add = f"{kernel} <<= {slot[0]}", f"{reference} += {slot[1]}"
                self._nest("with atomic_add():", "if True:", lambda: self._both(*add))
            case 5:
                self._both(f"dup({slot[0]}, v)", f"{slot[1]}[...] = v")
            case 6:
                self._both(f"v <<= {slot[0]}{element}", f"v = {slot[1]}{element}.item()")
            case 7:
                self._both(f"v >>= {slot[0]}{element}", f"{slot[1]}{element} = v")
            case 8:
                self._nest(
                    "with vec_scope():",
                    "if True:",
                    lambda: self._both(f"v <<= {in_gm[0]}", f"v = {in_gm[1]}"),
                )
            case 9:
                store = f"v >>= {in_gm[0]}; clean_dcache()", f"{in_gm[1]} = v"
                self._nest("with vec_scope():", "if True:", lambda: self._both(*store))
            case _:
                a, b = self._any("ub"), self._any("ub")
                self._both(f"add({slot[0]}, {a[0]}, {b[0]})", f"{slot[1]}[...] = {a[1]} + {b[1]}")

    def _cube(self):
        rng, left, total, place = (
            self._random,
            self._any("left"),
            self._any("sum"),
            f"({self._index()}) % {ROWS}",
        )
        match rng.randrange(9):
            case 0:
                self._copy(left, [f"y[{place}, :, :]"] * 2)
            case 1:
                self._copy(self._any("right"), [f"shuffles[{place}, :, :]"] * 2)
            case 2:
                self._copy(left, _tile(place))
            case 3:
                self._copy(left, total)
            case 4:
                self._both(f"set_constant_to_l1({left[0]}, 2.0)", f"{left[1]}[...] = 2")
            case 5 | 6:
                self._copy(_tile(place), total)
            case _:
                self._matmul(total)
                if rng.random() < 0.4:
                    self._matmul(total, is_init=False)


def _rows(span):
    return f"rows[me, {span}, :]", f"rows[{span}, :]"


def _tile(place):
    return f"tiles[core, {place}, :, :]", f"tiles[{place}]"
