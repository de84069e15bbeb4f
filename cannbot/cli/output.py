"""How every command ends: with one JSON object or with text, and with an exit status."""

import json
import os
import sys
from collections.abc import Collection, Sequence
from typing import Annotated, Any

import typer

from cannbot.diagnostics import Diagnostic

JsonFlag = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]


def show(text: str, *, to_stderr: bool = False) -> None:
    typer.echo(text, err=to_stderr, color=False if os.environ.get("NO_COLOR") else None)


def exit_status(diagnostics: Sequence[Diagnostic], allowed: Collection[str] = ()) -> int:
    if any(diagnostic.code == "bad-input" for diagnostic in diagnostics):
        return 2
    return int(any(diagnostic.fails(allowed) for diagnostic in diagnostics))


def show_json(diagnostics: Sequence[Diagnostic] = (), status: int = 0, /, **fields: Any) -> None:
    found = [diagnostic.to_json() for diagnostic in diagnostics]
    sys.stdout.write(
        json.dumps({"schema": 1, "ok": status == 0, "diagnostics": found, **fields}, indent=2) + "\n"
    )
