"""What a launch has found so far."""

from collections import Counter
from typing import TYPE_CHECKING

from cannbot.device.parts import Side
from cannbot.diagnostics import Diagnostic, Fault, Findings, Site
from cannbot.sim.pipes import Whereabouts

if TYPE_CHECKING:
    from cannbot.sim.unit import Unit


class Stopped(Exception):
    """The launch cannot go on. The reason is in the log."""


class Log:
    def __init__(self, findings: Findings) -> None:
        self.findings = findings
        self.unchecked: dict[str, None] = {}
        #: The unit on which each finding was first seen.
        self.seen_on: list[tuple[Diagnostic, Unit]] = []
        #: For each side and cross-core flag, the most waits that any one unit has made.
        self.most_waits: Counter[tuple[Side, int]] = Counter()

    def add(self, fault: Fault, site: Site | None = None, where: Whereabouts | None = None) -> Diagnostic:
        fault.site = fault.site or site
        diagnostic = fault.diagnostic()
        if where:
            diagnostic.context = diagnostic.context or where.text(site)
        first = self.findings.add(diagnostic)
        if where and first is diagnostic:
            self.seen_on.append((diagnostic, where.unit))
        return first

    def raised(self, fault: Fault, site: Site | None, where: Whereabouts) -> None:
        """A raised error stops the launch; a raised warning comes after its instruction's work is done."""
        self.add(fault, site, where)
        if fault.severity == "error":
            raise Stopped from None

    def add_unchecked(self, text: str) -> None:
        self.unchecked[text] = None
