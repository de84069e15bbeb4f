"""`cannbot explain`."""

import sys
from dataclasses import asdict
from typing import Annotated

import typer

from cannbot.catalog import explanations
from cannbot.cli.output import JsonFlag, show, show_json


def explain(
    code: Annotated[str | None, typer.Argument(help="A diagnostic code. With none, list them all.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Show what a diagnostic code means, with a failing and a corrected kernel."""
    if code is None:
        summaries = explanations.summaries()
        if as_json:
            show_json(codes=[{"code": name, "summary": summary} for name, summary in summaries.items()])
        else:
            show("\n".join(f"{name:<16}{summary}" for name, summary in summaries.items()))
        return
    page = explanations.explain(code)
    if as_json:
        show_json(**{name: str(value) for name, value in asdict(page).items()}, markdown=page.markdown())
    elif sys.stdout.isatty():
        from rich.console import Console
        from rich.markdown import Markdown

        Console().print(Markdown(page.markdown()))
    else:
        show(page.markdown().rstrip())
