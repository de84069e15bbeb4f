"""Making a contract file, and answering its questions. Nothing here writes to disk."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from cannbot.contract.document import Document, flow
from cannbot.contract.fields import checked, identifier, read_contract, schema_at
from cannbot.contract.formula.dims import names_in
from cannbot.contract.formula.parse import free_names, number_names, size_names
from cannbot.contract.intake.found import Found
from cannbot.contract.model import VERSION, Operand, formula_dims
from cannbot.contract.questions import Question, Review, policy, review
from cannbot.diagnostics import UsageError
from cannbot.suggest import did_you_mean
from cannbot.text_files import read_text


def load(path: Path) -> Document:
    return Document(read_text(path), str(path))


def _formula_text(formula: str | None) -> str:
    if not formula:
        return "null"
    lines = formula.strip().split("\n")
    if len(lines) > 1 and all(line.isprintable() for line in lines):
        return "|-\n" + "\n".join(f"  {line}" for line in lines)
    is_plain = re.fullmatch(r"[\w(][ -~]*", formula) and not re.search(r": |:$| #| $", formula)
    return (
        formula if is_plain and not re.fullmatch(r"null|[\d.e_]+", formula, re.IGNORECASE) else flow(formula)
    )


def _entries(mapping: Mapping[str, Any]) -> str:
    return "".join(f"\n  {flow(name)}: {flow(own)}" for name, own in mapping.items()) or " {}"


def draft(found: Found, given: Mapping[str, Operand], file: str) -> Document:
    """A contract with what is known, and null for what is not. `given` overrides what was found."""
    inputs: dict[str, dict[str, Any]] = {
        name: {"dtype": own and own.dtype, "shape": own and own.shape} for name, own in found.inputs.items()
    }
    used = free_names(found.formula) if found.formula else list(inputs)
    for name, own in given.items():
        if name not in used:
            raise UsageError(f"the formula has no input `{name}`", did_you_mean(name, used))
        known = {key: value for key, value in asdict(own).items() if value is not None and key != "layout"}
        inputs[name] = {"dtype": None, "shape": None, **inputs.get(name, {}), **known}
    for name, ends in found.ranges.items():
        inputs[name]["range"] = ends
    scalars, dims = dict(found.scalars), dict[str, Any](found.dims)
    in_shapes = {name for own in inputs.values() for dim in own["shape"] or () for name in names_in(dim)}
    in_shapes |= formula_dims(found.formula or "")
    sizes, numbers = (
        names(found.formula) if found.formula else set() for names in (size_names, number_names)
    )
    for name in (name for name in used if name not in {*inputs, *scalars, *dims, *in_shapes}):
        if name in numbers or name in policy()["scalars"]:
            scalars[name] = None
        else:
            inputs[name] = {"dtype": None, "shape": None}
    if all(own["shape"] is not None for own in inputs.values()) and (
        stray := set(dims) - in_shapes - set(used)
    ):
        raise UsageError(f"no shape has the size `{min(stray)}`", did_you_mean(min(stray), in_shapes))
    ordered = {name: inputs[name] for name in (*found.inputs, *used) if name in inputs}
    typed = {
        name: {"dtype": "int32" if isinstance(value, int) or name in sizes else "float32", "value": value}
        for name, value in scalars.items()
    }
    assumptions = [dict(zip(("field", "value", "why"), each, strict=True)) for each in found.assumptions]
    text = f"""\
version: {VERSION}
name: {flow(identifier(found.name))}
formula: {_formula_text(found.formula)}
device: {flow(found.device)}
topology: null
inputs:{_entries(ordered)}
scalars:{_entries(typed)}
outputs:{_entries({name: {"dtype": None, "shape": None} for name in found.outputs})}
dims: {flow(dims)}  # the typical size
tails: null  # each is any multiple of this; one left out is fixed
reduction_axes: null
casts: {{accumulate: null, post: null}}
accumulation: null  # replace or atomic_add
assumptions: []
"""
    return with_assumptions(Document(text, file), assumptions)


def with_fields(document: Document, values: Mapping[str, Any]) -> Document:
    for field, value in values.items():
        document = document.with_value(tuple(field.split(".")), value)
    return document


def with_assumptions(document: Document, more: Iterable[dict[str, Any]]) -> Document:
    """Appends a line for each. Only for a file that `draft` made, where they come last."""
    lines = "".join(f"  - {flow(assumption)}\n" for assumption in more)
    return (
        Document(document.text.replace("assumptions: []\n", "assumptions:\n") + lines, document.file)
        if lines
        else document
    )


def completed(document: Document) -> tuple[Document, Review]:
    """Fill in what follows from the rest."""
    result = review(read_contract(document))
    if result.derived and not result.contradictions:
        document = with_fields(document, result.derived)
        result = review(read_contract(document))
    return document, result


def with_defaults(document: Document, result: Review) -> Document:
    """Record what the policy assumes without asking."""
    records = []
    if result.analysis and result.analysis.reduction_axes:
        why = policy()["assume"]["casts.accumulate"]
        records.append({"field": "casts.accumulate", "value": result.guessed.accumulate, "why": why})
    if result.analysis and result.analysis.has_product:
        records += policy()["defaults"]
    return with_assumptions(document, records)


def with_guesses(document: Document, questions: list[Question], fixed_dims: set[str]) -> Document:
    """Answer each question with its best guess, and record why."""
    guesses, records = {}, []
    for question in (question for question in questions if question.values):
        value = question.values[0]
        if question.kind == "tails":
            value = {name: multiple for name, multiple in value.items() if name not in fixed_dims}
        guesses[question.field] = value
        records.append(
            {"field": question.field, "value": value, "why": policy()["ask"][question.kind]["why"]}
        )
    return with_assumptions(with_fields(document, guesses), records)


def _value_of(field: str, text: str, result: Review, document: Document) -> Any:
    path = tuple(field.split("."))
    question = next((question for question in result.questions if question.field == field), None)
    if question and (letter := re.fullmatch(r"\(?([a-z])\)?", text)) and question.values:
        if (place := ord(letter[1]) - ord("a")) >= len(question.values):
            raise UsageError(f"`{field}` has no option ({letter[1]})")
        return question.values[place]
    if not text:
        raise UsageError(f"`{field}` is given no value", "write FIELD=VALUE")
    if field == "tails" and text.lower() in ("all", "none"):
        return dict.fromkeys(result.guessed.dim_names if text.lower() == "all" else (), 1)
    value: Any = text
    if isinstance(schema_at(path), dict) and not text.startswith("{"):  # M=1,K=16 or, for tails, M,N
        pairs = [re.split("[=:]", part, maxsplit=1) for part in text.strip("[]").split(",")]
        value = {
            pair[0].strip(): pair[1].strip() if len(pair) > 1 else 1 if field == "tails" else ""
            for pair in pairs
        }
    elif field != "formula" and text[0] in "[{":
        value = Document(text, f"the answer to {field}").data
    return checked(value, path, document)


def answered(document: Document, answers: Mapping[str, str]) -> tuple[Document, Review]:
    """An answer settles its field, so an assumption about that field is dropped."""
    before = review(contract := read_contract(document))
    for field, text in answers.items():
        group, name, *_ = *field.split("."), ""
        known = (
            {*getattr(before.guessed, group), *getattr(contract, group)}
            if group in ("inputs", "outputs")
            else None
        )
        if known and name and name not in known and "formula" not in answers:
            raise UsageError(f"the contract has no {group[:-1]} `{name}`", did_you_mean(name, known))
        document = with_fields(document, {field: _value_of(field, text.strip(), before, document)})
    for place in reversed(range(len(contract.assumptions))):
        if contract.assumptions[place].get("field") in answers:
            document = document.without_item(("assumptions",), place)
    return completed(document)
