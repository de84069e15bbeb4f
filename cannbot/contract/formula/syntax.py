"""A formula's text as statements, within the limits on its size."""

import ast
import textwrap
import warnings
from functools import lru_cache

from cannbot.diagnostics import Site, UsageError

MAX_LENGTH = 20_000
MAX_NESTING = 100

MODULES = {"torch": "torch", "F": "torch.nn.functional", "nn": "torch.nn", "math": "math"}


def site(line: int) -> Site:
    return Site("formula", line)


@lru_cache(maxsize=64)
def statements(text: str) -> tuple[ast.stmt, ...]:
    """Plain assignments, and perhaps a final `ast.Return`."""
    if len(text) > MAX_LENGTH:
        raise UsageError(f"the formula has {len(text)} characters; the limit is {MAX_LENGTH}", site=site(1))
    advice = "assign parts of it to names"
    too_deep = UsageError(f"the formula nests deeper than the limit, {MAX_NESTING}", advice, site=site(1))
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse(textwrap.dedent(text.removeprefix("\ufeff").replace("\r\n", "\n")))
    except (RecursionError, MemoryError):
        raise too_deep from None
    except (SyntaxError, ValueError) as error:
        reason = getattr(error, "msg", str(error))
        if "too many nested" in reason:
            raise too_deep from None
        line = getattr(error, "lineno", None) or 1
        raise UsageError(f"the formula is not valid Python: {reason}", site=site(line)) from None
    level: list[ast.AST] = [tree]
    for _ in range(MAX_NESTING + 3):
        level = [child for node in level for child in ast.iter_child_nodes(node)]
    if level:
        raise too_deep
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, int) and node.value.bit_length() > 64:
            raise UsageError("an integer does not fit in 64 bits", site=site(node.lineno))
    if not tree.body:
        raise UsageError(
            "the formula is empty", "write a PyTorch expression, such as `x @ w.T`", site=site(1)
        )
    return tuple(_plain(statement, statement is tree.body[-1]) for statement in tree.body)


def _plain(statement: ast.stmt, is_last: bool) -> ast.stmt:
    match statement:
        case ast.Assign():
            return statement
        case ast.AnnAssign(target, _, ast.expr() as value):
            return ast.copy_location(ast.Assign([target], value), statement)
        case ast.AugAssign(ast.Name(name) as target, op, value):
            old = ast.copy_location(ast.Name(name, ast.Load()), target)
            new = ast.copy_location(ast.BinOp(old, op, value), statement)
            return ast.copy_location(ast.Assign([target], new), statement)
        case ast.Expr(value) | ast.Return(ast.expr() as value) if is_last:
            return ast.copy_location(ast.Return(value), statement)
    raise UsageError(
        f"`{ast.unparse(statement).splitlines()[0][:70]}` is not an assignment to a name",
        "a formula is a few assignments, and at most one final expression",
        site=site(statement.lineno),
    )
