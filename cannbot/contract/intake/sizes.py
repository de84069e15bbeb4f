"""Symbolic sizes: which axes the operations tie together, which they pin, and how to write them."""

import contextlib
import re
from collections.abc import Iterable, Iterator
from typing import Any

import torch
from torch._dynamo.source import ConstantSource
from torch._subclasses.fake_tensor import FakeTensorMode
from torch.fx.experimental.symbolic_shapes import DimDynamic, ShapeEnv

_INFIX = {"FloorDiv": "//", "CleanDiv": "//", "Mod": "%", "PythonMod": "%", "Mul": "*", "Add": "+"}
_INFIX |= {"FloatTrueDiv": "/", "IntTrueDiv": "/", "Pow": "**", "FloatPow": "**", "PowByNatural": "**"}


def example_of(value: Any) -> Any:
    """The number that a symbolic size has in the file's example. Asking does not pin it."""
    return value.node.hint if isinstance(value, torch.SymInt | torch.SymFloat) else value


def _is_inequality(condition: Any) -> bool:
    return type(condition).__name__ == "Unequality"


class Sizes:
    def __init__(self, are_plain: bool = False) -> None:
        #: Whether the file is told sizes as plain numbers, which pins each one that it asks for.
        self.are_plain = are_plain
        # Without duck shaping, equal sizes stay apart until an operation needs them equal.
        self._environment = ShapeEnv(duck_shape=False)
        self.fake_mode = FakeTensorMode(shape_env=self._environment, allow_non_fake_inputs=True)
        self._examples: dict[Any, int] = {}
        self._harmless: set[int] = set()
        #: By axis: a symbol, or the number that operations have pinned it to.
        self.names: dict[Any, str] = {}

    def symbolic_like(self, tensor: Any) -> Any:
        shape = [self._new_size(size) if size > 1 else size for size in tensor.shape]
        with self.fake_mode:
            return torch.empty(shape, dtype=tensor.dtype)

    def pinned_like(self, tensor: Any) -> Any:
        """For a weight whose ties cannot be followed."""
        pinned = self.symbolic_like(tensor)
        for size in pinned.shape:
            int(size)  # asking for the number pins it
        return pinned

    def with_numbers(self, message: str) -> str:
        """PyTorch's message, with the example's sizes for its symbols."""
        numbers = {str(symbol): str(example) for symbol, example in self._examples.items()}
        return re.sub(r"\bs\d+\b", lambda match: numbers.get(match[0], match[0]), message)

    def _new_size(self, example: int) -> Any:
        source = ConstantSource(f"axis{len(self._examples)}")
        symbol = self._environment.create_symbol(example, source, dynamic_dim=DimDynamic.DYNAMIC)
        self._examples[symbol] = example
        return self._environment.create_symintnode(symbol, hint=example)

    @contextlib.contextmanager
    def inside_operation(self) -> Iterator[None]:
        """PyTorch finds sizes unequal only to choose a fast path or to rule out a broadcast."""
        guards = self._environment.guards
        start = len(guards)
        yield
        self._harmless |= {index for index in range(start, len(guards)) if _is_inequality(guards[index].expr)}

    def axis(self, size: Any) -> Any:
        """What a size comes to once every tie is applied."""
        return size if isinstance(size, int) else self._environment.simplify(size.node.expr)

    def axes_of(self, tensor: Any) -> list[Any]:
        return [self.axis(size) for size in tensor.shape] if isinstance(tensor, torch.Tensor) else []

    def example(self, axis: Any) -> int:
        return self._examples[axis] if axis.is_Symbol else int(axis)

    def pinned(self, axes: Iterable[Any]) -> set[Any]:
        """The axes that cannot take any size: a condition that the trace relied on would fail."""
        guards = [each for index, each in enumerate(self._environment.guards) if index not in self._harmless]
        conditions = [self._environment.replace(guard.expr) for guard in guards]
        excluded = {each.lhs for each in conditions if _is_inequality(each) and each.rhs.is_number}

        def can_be(axis: Any, size: int) -> bool:
            trial = {**self._examples, axis: size}
            return all(each.subs(trial) for each in conditions if axis in each.free_symbols)

        def is_free(axis: Any) -> bool:
            return axis.is_Symbol and can_be(axis, 3) and can_be(axis, 2 * self._examples[axis] + 1)

        return {axis for axis in axes if axis in excluded or not is_free(axis)}

    def dim(self, size: Any) -> int | str:
        """A size as a shape lists it."""
        axis = self.axis(size)
        return axis if isinstance(axis, int) else self.names.get(axis) or self.text(size)

    def text(self, size: Any) -> str:
        """A symbolic number as Python, in the dimensions' names."""
        return self._spell(self.axis(size))

    def _spell(self, term: Any) -> str:
        kind = type(term).__name__
        if term.is_Symbol and term in self.names:
            return self.names[term]
        if kind == "ToFloat":
            return self._spell(term.args[0])
        if kind not in _INFIX:
            # Whatever has no spelling becomes a literal, which pins the axes in it.
            for symbol in term.free_symbols:
                self._environment.evaluate_expr(symbol, self._examples[symbol])
            number = term.subs(self._examples)
            return str(int(number)) if number.is_Integer else repr(float(number))
        if kind == "Add":
            terms = sorted(term.args, key=lambda each: (each.is_number, each.could_extract_minus_sign()))
            parts = [self._spell(each).removeprefix("-1 * ") for each in terms]
            signs = ["-" if self._spell(each).startswith("-1 * ") else "" for each in terms]
            return " + ".join(map(str.__add__, signs, parts)).replace("+ -", "- ")
        parts = [self._spell(each) for each in term.args]
        parts = sorted(parts) if kind == "Mul" else parts
        return f" {_INFIX[kind]} ".join(f"({part})" if " " in part else part for part in parts)
