"""Finds what a failed assertion compared, and at which tolerance."""

import ast
import linecache
from traceback import walk_tb
from types import FrameType
from typing import Any, NamedTuple

#: The documented defaults of `torch.testing.assert_close`; other dtypes must be equal.
_TORCH_TOLERANCES = {
    "torch.float16": (1e-3, 1e-5),
    "torch.bfloat16": (1.6e-2, 1e-5),
    "torch.float32": (1.3e-6, 1e-5),
    "torch.float64": (1e-7, 1e-7),
}
#: Calls that can be made a second time with no effect.
_CONVERSIONS = {"astype", "cpu", "detach", "double", "float", "half", "numpy", "reshape", "to"}


class Comparison(NamedTuple):
    actual: Any
    expected: Any
    rtol: Any = 0
    atol: Any = 0
    equal_nan: bool = False


def in_library_assertion(error: AssertionError) -> Comparison | None:
    """Reads the parameters of NumPy's and PyTorch's assertions."""
    for frame, _ in walk_tb(error.__traceback__):
        module = str(frame.f_globals.get("__name__"))
        function, names = frame.f_code.co_name, frame.f_locals
        if module.startswith("torch.testing") and function == "assert_close":
            rtol, atol = names["rtol"], names["atol"]
            if rtol is None:
                rtol, atol = _TORCH_TOLERANCES.get(str(getattr(names["actual"], "dtype", "")), (0, 0))
            return Comparison(names["actual"], names["expected"], rtol, atol, names["equal_nan"])
        if module.startswith("numpy.testing") and "actual" in names and "desired" in names:
            atol = 1.5 * 10.0 ** -names["decimal"] if "decimal" in names else names.get("atol", 0)
            rtol, equal_nan = names.get("rtol", 0), names.get("equal_nan", True)
            return Comparison(names["actual"], names["desired"], rtol, atol, equal_nan)
    return None


def in_assert_statement(frame: FrameType, line: int) -> Comparison | None:
    """Evaluates the operands of `allclose(a, b)`, `array_equal(a, b)` or `(a == b).all()` again."""
    file = frame.f_code.co_filename
    tests = (
        node.test
        for node in ast.walk(ast.parse("".join(linecache.getlines(file))))
        if isinstance(node, ast.Assert) and node.lineno <= line <= (node.end_lineno or line)
    )
    match next(tests, None):
        case ast.Call(ast.Attribute(_, "allclose"), [_, _, *_] as operands, keywords):
            fields: dict[str, Any] = {"rtol": 1e-5, "atol": 1e-8}  # the same in NumPy and PyTorch
        case ast.Call(ast.Attribute(_, "array_equal" | "equal"), [_, _] as operands, keywords):
            fields = {}
        case ast.Call(ast.Attribute(ast.Compare(left, [ast.Eq()], [right]), "all"), [], []) | ast.Call(
            ast.Attribute(_, "all"), [ast.Compare(left, [ast.Eq()], [right])], []
        ):
            operands, keywords, fields = [left, right], [], {}
        case _:
            return None
    given = dict(zip(Comparison._fields, operands, strict=False))
    given.update((str(keyword.arg), keyword.value) for keyword in keywords)
    if not all(name in Comparison._fields and _is_repeatable(node) for name, node in given.items()):
        return None
    names = {**frame.f_globals, **frame.f_locals}
    for name, node in given.items():
        fields[name] = eval(compile(ast.Expression(node), file, "eval"), names)
    return Comparison(**fields)


def _is_repeatable(expression: ast.expr) -> bool:
    calls = (node.func for node in ast.walk(expression) if isinstance(node, ast.Call))
    return all(isinstance(call, ast.Attribute) and call.attr in _CONVERSIONS for call in calls)
