"""Gathers what the options of `contract new` say."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from textwrap import dedent

from cannbot.contract import fields
from cannbot.contract.intake.found import Found
from cannbot.contract.intake.read import read_source
from cannbot.contract.model import Operand
from cannbot.contract.names import dtype_named
from cannbot.diagnostics import UsageError


def _operands(inputs: Sequence[str]) -> dict[str, Operand]:
    given: dict[str, Operand] = {}
    for text in inputs:
        name, dtype, shape, *rest = *text.split(":"), "", ""
        if any(rest):
            raise UsageError(f"`{text}` is not of the form NAME:DTYPE[:D0,D1]")
        if (name := fields.identifier(name)) in given:
            raise UsageError(f"the input `{name}` is given twice")
        given[name] = Operand(dtype_named(dtype) if dtype else None, fields.shape(shape) if shape else None)
    return given


def read_request(
    formula: str | None,
    source: Path | None,
    inputs: Sequence[str],
    *,
    scalars: Mapping[str, str],
    dims: Mapping[str, str],
    name: str | None,
    device: str | None,
    output: Path,
) -> tuple[Found, dict[str, Operand]]:
    given = _operands(inputs)
    if source is None and not (formula or "").strip():
        raise UsageError("give --formula EXPR or --from FILE.py")
    stem = re.sub(r"\W", "_", output.stem)
    found = read_source(source) if source else Found(stem if stem.isidentifier() else "kernel")
    if formula and found.formula:
        raise UsageError(
            f"{source} has a formula of its own", "--formula goes with --from only for a kernel file"
        )
    found.formula = dedent(formula.replace("\r\n", "\n")).strip() if formula else found.formula
    found.name = found.name if name is None else fields.identifier(name)
    found.dims.update({fields.identifier(key): fields.size(size) for key, size in dims.items()})
    found.scalars.update({fields.identifier(key): fields.number(value) for key, value in scalars.items()})
    if device is not None:
        found.device = fields.SCHEMA["device"](device)
        found.assumptions = [each for each in found.assumptions if each[0] != "device"]
    # A kernel's Vars are sizes unless they are given a value.
    for key in [key for key, value in found.scalars.items() if value is None and _is_size(key, found, given)]:
        del found.scalars[key]
    return found, given


def _is_size(name: str, found: Found, given: Mapping[str, Operand]) -> bool:
    in_shape = any(name in (own.shape or ()) for own in given.values())
    return (
        name in found.dims
        or in_shape
        or (name[:1].isupper() and not re.search(rf"\b{name}\b", found.formula or ""))
    )
