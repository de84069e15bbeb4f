"""The names in a formula, found without knowing any shape."""

import ast
from collections.abc import Callable, Iterator

from cannbot.contract.formula.syntax import MODULES, statements

BUILTIN_TYPES = {"float": "float64", "int": "int64", "bool": "bool"}

#: The positions of the arguments that hold sizes, counting a method's tensor as the first.
_SIZE_POSITIONS = {
    **dict.fromkeys(("view", "reshape", "expand", "broadcast_to", "repeat", "tile"), slice(1, None)),
    **dict.fromkeys(("new_ones", "new_zeros", "narrow", "select", "unflatten", "roll"), slice(1, None)),
    **dict.fromkeys(("topk", "chunk", "split", "repeat_interleave", "tril", "triu", "new_full"), slice(1, 2)),
    **dict.fromkeys(("layer_norm", "rms_norm", "group_norm"), slice(1, 2)),
    **dict.fromkeys(("ones", "zeros", "eye", "arange"), slice(None)),
    "full": slice(1),
}
_SIZE_KEYWORDS = {"k", "size", "sizes", "shape", "chunks", "repeats", "normalized_shape", "num_groups"}
_SIZE_KEYWORDS |= {"start", "length", "split_size", "split_size_or_sections", "diagonal", "shifts"}
_NUMBER_KEYWORDS = {"eps", "alpha", "beta", "scale", "negative_slope", "p", "margin", "delta", "threshold"}
_NUMBER_KEYWORDS |= {"fill_value", "min_val", "max_val", "dim", "correction", "label_smoothing"}
_NUMBER_POSITIONS = {
    **dict.fromkeys(("leaky_relu", "elu", "softplus", "hardtanh", "full", "full_like"), slice(1, None)),
    "layer_norm": slice(4, None),
    "group_norm": slice(4, None),
    "rms_norm": slice(3, None),
    "tensor": slice(1),
}


def free_names(text: str) -> list[str]:
    """The names that a formula reads before assigning them, in order of first use."""
    free: dict[str, None] = {}
    assigned = set(MODULES) | set(BUILTIN_TYPES)
    for statement in statements(text):
        free.update((name, None) for name in _read(statement) if name not in assigned)
        assigned.update(_assigned(statement))
    return list(free)


def size_names(text: str) -> set[str]:
    """The free names used where only an integer size can stand."""
    return _used_in(text, _size_places)


def number_names(text: str) -> set[str]:
    """The free names used where a tensor cannot stand, such as in `math.sqrt` or as `eps`, and the sizes."""
    return _used_in(text, _number_places) | size_names(text)


def dotted(tree: ast.expr) -> str | None:
    """The full name of something in a module, such as "torch.nn.functional.relu"."""
    if isinstance(tree, ast.Attribute):
        owner = dotted(tree.value)
        return owner and f"{owner}.{tree.attr}"
    return MODULES.get(tree.id) if isinstance(tree, ast.Name) else None


def called(call: ast.Call) -> tuple[str, list[ast.expr]]:
    """The function's last name and its positional arguments, with a method's tensor first."""
    if isinstance(call.func, ast.Attribute):
        return call.func.attr, call.args if dotted(call.func) else [call.func.value, *call.args]
    return call.func.id if isinstance(call.func, ast.Name) else "", call.args


def _read(statement: ast.stmt) -> list[str]:
    nodes = list(ast.walk(statement))
    functions = {node.func for node in nodes if isinstance(node, ast.Call)}
    names = [
        n for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load) and n not in functions
    ]
    return [name.id for name in sorted(names, key=lambda name: (name.lineno, name.col_offset))]


def _assigned(statement: ast.stmt) -> set[str]:
    return {n.id for n in ast.walk(statement) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}


def _used_in(text: str, places: Callable[[ast.AST], list[ast.expr]]) -> set[str]:
    names: set[str] = set()
    for statement in reversed(statements(text)):
        # What a size is computed from is a size too.
        if isinstance(statement, ast.Assign) and names & (assigned := _assigned(statement)):
            names -= assigned
            names.update(_operands(statement.value))
        for node in ast.walk(statement):
            names.update(name for place in places(node) for name in _operands(place))
    return names & set(free_names(text))


def _size_places(node: ast.AST) -> list[ast.expr]:
    if isinstance(node, ast.Slice):
        return [part for part in (node.lower, node.upper, node.step) if part]
    return _arguments(node, _SIZE_POSITIONS, _SIZE_KEYWORDS)


def _number_places(node: ast.AST) -> list[ast.expr]:
    if isinstance(node, ast.Call) and (dotted(node.func) or "").startswith("math."):
        return node.args
    return _arguments(node, _NUMBER_POSITIONS, _NUMBER_KEYWORDS)


def _arguments(node: ast.AST, positions: dict[str, slice], keywords: set[str]) -> list[ast.expr]:
    if not isinstance(node, ast.Call):
        return []
    name, arguments = called(node)
    named = [keyword.value for keyword in node.keywords if keyword.arg in keywords]
    return arguments[positions.get(name, slice(0))] + named


def _operands(tree: ast.expr) -> Iterator[str]:
    """The names in plain arithmetic. The `x` of `x.shape[0]` is not one."""
    if isinstance(tree, ast.Name):
        yield tree.id
    elif isinstance(tree, ast.BinOp | ast.UnaryOp | ast.Tuple | ast.List):
        for child in ast.iter_child_nodes(tree):
            if isinstance(child, ast.expr):
                yield from _operands(child)
