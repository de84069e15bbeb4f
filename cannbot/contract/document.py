"""A user's YAML file: read within limits, with the line of every field, and edited in place."""

import json
import re
from typing import Any

import yaml

from cannbot.diagnostics import Site, UsageError

MOST_CHARACTERS = 1_000_000
MOST_VALUES = 20_000
DEEPEST_NESTING = 20
Path = tuple[str, ...]

_LOADER: Any = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_PLAIN = re.compile(r"[A-Za-z_][\w.*/+ -]*(?<! )")
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")


def flow(value: Any) -> str:
    """A value as YAML on one line."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{flow(key)}: {flow(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(flow, value)) + "]"
    if isinstance(value, float):
        return str(yaml.safe_dump(value)).split("\n")[0]
    if isinstance(value, str) and _PLAIN.fullmatch(value) and yaml.safe_load(value) == value:
        return value
    return json.dumps(value, ensure_ascii=isinstance(value, str) and not value.isprintable())


class Document:
    def __init__(self, text: str, file: str) -> None:
        self.text, self.file = text, file
        self._nodes: dict[Path, yaml.Node] = {}
        self._lines: dict[Path, int] = {}
        self._values = 0
        if len(text) > MOST_CHARACTERS:
            raise UsageError(f"{file} is longer than the limit of {MOST_CHARACTERS:,} characters")
        try:
            self._check_nesting()
            root = yaml.compose(text, yaml.SafeLoader)
        except yaml.YAMLError as error:
            mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", None) or error
            advice = "indent with spaces, and put quotes round a value that holds `: ` or starts with a sign"
            site = Site(file, mark.line + 1 if mark else 1)
            raise UsageError(f"this is not valid YAML: {problem}", advice, site=site) from None
        self.data: Any = None if root is None else self._build(root, ())

    def _check_nesting(self) -> None:
        """Events need no recursion, so this is safe on any file."""
        depth = 0
        for count, event in enumerate(yaml.parse(self.text, _LOADER)):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > DEEPEST_NESTING or count > 3 * MOST_VALUES:
                raise self._too_large(event.start_mark.line + 1 if event.start_mark else 1)

    def _too_large(self, line: int) -> UsageError:
        message = (
            f"the file may nest {DEEPEST_NESTING} deep and hold {MOST_VALUES:,} values, aliases expanded"
        )
        return UsageError(message, site=Site(self.file, line))

    def _build(self, node: yaml.Node, path: Path) -> Any:
        self._values += 1
        if self._values > MOST_VALUES or len(path) > DEEPEST_NESTING:
            raise self._too_large(self._lines.get(path[:1], 1))
        self._nodes[path] = node
        self._lines.setdefault(path, node.start_mark.line + 1)
        if isinstance(node, yaml.SequenceNode):
            return [self._build(item, (*path, str(index))) for index, item in enumerate(node.value)]
        if isinstance(node, yaml.ScalarNode):
            return self._scalar(node)
        own: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        for key_node, item in node.value:
            site = Site(self.file, key_node.start_mark.line + 1)
            if not isinstance(key_node, yaml.ScalarNode):
                raise UsageError("a key must be a plain name", site=site)
            key = key_node.value
            if key in own:
                raise UsageError(f"`{'.'.join((*path, key))}` is given twice", "remove one", site=site)
            self._lines[*path, key] = site.line
            value = self._build(item, (*path, key))
            if key == "<<" and isinstance(value, dict):
                merged.update(value)
            else:
                own[key] = value
        return {**merged, **own}

    def _scalar(self, node: yaml.ScalarNode) -> Any:
        """Only null and numbers are typed: `N`, `y` and `on` are names, and `1e-5` is a number."""
        if not node.tag.startswith("tag:yaml.org,2002:") or "python/" in node.tag:
            site = Site(self.file, node.start_mark.line + 1)
            raise UsageError(f"the tag `{node.tag}` has no meaning here", site=site)
        if node.style or len(node.value) > 100:
            return node.value
        if node.tag.endswith(":null"):
            return None
        if re.fullmatch(r"[-+]?\d[\d_]*", node.value):
            return int(node.value.replace("_", ""))
        if _NUMBER.fullmatch(node.value) or re.fullmatch(r"[-+]?\.inf", node.value):
            return float(node.value.replace(".inf", "inf"))
        return node.value

    def has(self, path: Path) -> bool:
        return path in self._nodes

    def site(self, path: Path) -> Site:
        """The line of a field, or of the nearest one around it."""
        while path and path not in self._lines:
            path = path[:-1]
        return Site(self.file, self._lines.get(path, 1))

    def with_value(self, path: Path, value: Any) -> "Document":
        """Only the characters of that value change, so comments and layout stay."""
        node = self._nodes.get(path)
        if node is None:
            parent = self._nodes.get(path[:-1])
            if not isinstance(parent, yaml.MappingNode):
                return self.with_value(path[:-1], {path[-1]: value})
            return self._with_entry(parent, f"{flow(path[-1])}: {flow(value)}")
        if sum(other is node for other in self._nodes.values()) > 1:
            message = f"`{'.'.join(path)}` is shared with another field through an alias"
            raise UsageError(message, "edit it by hand", site=self.site(path))
        start, end = node.start_mark.index, _end_of(node)
        inner_comments = _comments_in(node, self.text, start, end)
        before = self.text[:start]
        if inner_comments or "\n" in self.text[start:end] or before.rstrip(" ").endswith("\n"):
            # A block becomes one line, indented under its key; its comments move above that line.
            indent = " " * (node.start_mark.column + 2 if before.rstrip(" ").endswith("\n") else 0)
            lead = "".join(f"{comment}\n{indent}" for comment in inner_comments) if indent else ""
            newline = "\n" if self.text[start:end].endswith("\n") else ""
            trail = "" if indent else "".join(f"  {comment}" for comment in inner_comments)
            new = f"{'  ' if indent else ''}{lead}{flow(value)}{trail}{newline}"
        else:
            new = (" " if before.endswith(":") else "") + flow(value)
        return Document(before + new + self.text[end:], self.file)

    def without_item(self, path: Path, place: int) -> "Document":
        """Drops one item of a list. In a block, the comments around it stay."""
        items, data = self._nodes[path], self.data
        for key in path:
            data = data[key]
        if not isinstance(items, yaml.SequenceNode) or items.flow_style or len(data) == 1:
            return self.with_value(path, [item for index, item in enumerate(data) if index != place])
        item = items.value[place]
        start, end = self.text.rfind("-", 0, item.start_mark.index), _end_of(item)
        head, tail = self.text[:start], self.text[end:]
        if tail.startswith("\n"):
            head, tail = head.rstrip(" "), tail[1:]
        return Document(head + tail, self.file)

    def _with_entry(self, parent: yaml.MappingNode, entry: str) -> "Document":
        is_top_level = any(node is parent and len(path) == 1 for path, node in self._nodes.items())
        line_start = self.text.rfind("\n", 0, parent.start_mark.index) + 1
        if is_top_level and not parent.value and entry.endswith("}") and self.text[line_start].isalpha():
            head = self.text[: parent.start_mark.index].rstrip(" ")
            return Document(f"{head}\n  {entry}{self.text[parent.end_mark.index :]}", self.file)
        if parent.flow_style:
            at = _end_of(parent.value[-1][1]) if parent.value else parent.end_mark.index - 1
            new = f", {entry}" if parent.value else entry
        else:
            line_end = self.text.find("\n", _end_of(parent) - 1)
            at = len(self.text) if line_end < 0 else line_end
            new = f"\n{' ' * parent.value[0][0].start_mark.column}{entry}"
        return Document(self.text[:at] + new + self.text[at:], self.file)


def _end_of(node: yaml.Node) -> int:
    """A block's own end mark lies past the comments that follow it."""
    while isinstance(node, yaml.CollectionNode) and not node.flow_style:
        node = node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1]
    return int(node.end_mark.index)


def _comments_in(node: yaml.Node, text: str, start: int, end: int) -> list[str]:
    gaps, pending = list(text[start:end]), [node]
    for each in pending:
        if isinstance(each, yaml.ScalarNode):
            first, last = max(each.start_mark.index - start, 0), max(each.end_mark.index - start, 0)
            gaps[first:last] = " " * len(gaps[first:last])
        else:
            pending += [
                part for item in each.value for part in (item if isinstance(item, tuple) else (item,))
            ]
    return re.findall(r"#[^\n]*", "".join(gaps))
