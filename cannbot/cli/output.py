"""How every command ends: with one JSON object or with text, and with an exit status."""

import json
import os
import sys
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated, Any

import typer

from cannbot.diagnostics import Diagnostic

JsonFlag = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]


def show(text: str, *, to_stderr: bool = False) -> None:
    typer.echo(text, err=to_stderr, color=False if os.environ.get("NO_COLOR") else None)


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[int, int], None] | None]:
    """Gives a function of the steps done and due, or None if nobody is watching."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as progress:
        task = progress.add_task(title, total=None)
        yield lambda done, total: progress.update(task, completed=done, total=total)


def exit_status(diagnostics: Sequence[Diagnostic], allowed: Collection[str] = ()) -> int:
    if any(diagnostic.code == "bad-input" for diagnostic in diagnostics):
        return 2
    return int(any(diagnostic.fails(allowed) for diagnostic in diagnostics))


def show_json(diagnostics: Sequence[Diagnostic] = (), status: int = 0, /, **fields: Any) -> None:
    found = [diagnostic.to_json() for diagnostic in diagnostics]
    sys.stdout.write(
        json.dumps({"schema": 1, "ok": status == 0, "diagnostics": found, **fields}, indent=2) + "\n"
    )
