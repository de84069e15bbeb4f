"""The one kind of finding that every command reports, and the exceptions that carry it."""

from collections.abc import Collection, Iterable
from dataclasses import asdict, dataclass, field
from typing import Any, Literal, NamedTuple, Self

__all__ = ["Diagnostic", "KernelError", "Related"]

Severity = Literal["error", "warning", "note"]


class Site(NamedTuple):
    """A line of the user's source, with the names of the device loops around it."""

    file: str
    line: int
    loops: tuple[str, ...] = ()


@dataclass(frozen=True)
class Related:
    """Another line that takes part in a finding, such as the other side of a race."""

    file: str | None
    line: int | None
    message: str

    @classmethod
    def at(cls, site: Site, message: str) -> Self:
        return cls(site.file, site.line, message)


@dataclass
class Diagnostic:
    code: str
    severity: Severity
    message: str
    file: str | None = None
    line: int | None = None
    related: list[Related] = field(default_factory=list)
    help: str = ""
    #: Core, pipe and loop indices of the first occurrence.
    context: str = ""
    #: The launch it first occurred in, with shapes and scalars.
    launch: str = ""
    count: int = 1

    def fails(self, allowed: Collection[str] = ()) -> bool:
        return self.severity == "error" or (self.severity == "warning" and self.code not in allowed)

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Self:
        return cls(**{**fields, "related": [Related(**other) for other in fields["related"]]})

    def __str__(self) -> str:
        lines = [f"{self.severity}[{self.code}]: {self.message}"]
        if self.file:
            lines.append(f"  --> {self.file}:{self.line}" + (f" ({self.context})" if self.context else ""))
        lines += [f"  ::: {other.file}:{other.line}: {other.message}" for other in self.related]
        if self.help:
            lines.append(f"  help: {self.help}")
        return "\n".join(lines)


class Findings:
    """Diagnostics in order of discovery, with repeats of one fault folded into a count."""

    def __init__(self) -> None:
        self._by_fault: dict[object, Diagnostic] = {}

    def add(self, diagnostic: Diagnostic) -> Diagnostic:
        """Returns the first diagnostic of the same fault, which now counts this one too."""
        lines = {(other.file, other.line) for other in diagnostic.related[:1]}
        lines.add((diagnostic.file, diagnostic.line))
        # Two faults can share a line; their wording tells them apart, their numbers do not.
        wording = "".join(filter(str.isalpha, diagnostic.message))
        fault = (diagnostic.code, diagnostic.severity, frozenset(lines), wording)
        first = self._by_fault.setdefault(fault, diagnostic)
        if first is not diagnostic:
            first.count += diagnostic.count
        return first

    def sorted(self) -> list[Diagnostic]:
        ranks = {"error": 0, "warning": 1, "note": 2}
        return sorted(self._by_fault.values(), key=lambda diagnostic: ranks[diagnostic.severity])


class Fault(Exception):
    """A finding raised where it is seen. Callers fill in the site and context as it passes them."""

    def __init__(
        self,
        code: str,
        message: str,
        help: str = "",
        *,
        site: Site | None = None,
        related: Iterable[Related] = (),
        severity: Severity = "error",
        context: str = "",
    ) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.help = help
        self.site = site
        self.related = list(related)
        self.severity: Severity = severity
        self.context = context

    def diagnostic(self) -> Diagnostic:
        file, line = self.site[:2] if self.site else (None, None)
        return Diagnostic(
            self.code, self.severity, self.message, file, line, self.related, self.help, self.context
        )


class UsageError(Fault):
    """The call or its input is unusable, so nothing was examined."""

    def __init__(self, message: str, help: str = "", *, site: Site | None = None) -> None:
        super().__init__("bad-input", message, help, site=site)


class KernelError(ValueError):
    """Raised by `OpExec` when a launch has findings; `diagnostics` lists them."""

    def __init__(self, diagnostics: list[Diagnostic]) -> None:
        super().__init__(diagnostics)
        self.diagnostics = diagnostics

    def __str__(self) -> str:
        return "\n" + "\n\n".join(map(str, self.diagnostics))
