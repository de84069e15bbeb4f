"""Checks a kernel file against a contract, in a child process. Imports nothing heavy."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

from cannbot.contract import fields
from cannbot.contract.document import Document
from cannbot.contract.editing import load
from cannbot.contract.model import Contract
from cannbot.contract.questions import Question, review
from cannbot.diagnostics import UsageError
from cannbot.launch.script import ScriptOptions, ScriptResult, run_script
from cannbot.suggest import did_you_mean

#: What a hand-written contract may leave out. The best guess is taken, and listed as unchecked.
_OPTIONAL = ("staging", "post-cast", "topology", "accumulation", "tails")


def _is_left_out(question: Question, document: Document) -> bool:
    return question.kind in _OPTIONAL and not document.has(tuple(question.field.split(".")))


def _sizes(dims: Mapping[str, str], contract: Contract) -> tuple[dict[str, int], list[str]]:
    sizes, remarks = {}, []
    for name, text in dims.items():
        if name not in contract.dims:
            advice = did_you_mean(name, contract.dims) or f"it has {', '.join(contract.dims) or 'none'}"
            raise UsageError(f"the contract has no dimension `{name}`", advice)
        size = sizes[name] = fields.size(text)
        multiple = (contract.tails or {}).get(name)
        is_promised = (
            size % multiple == 0 and size <= contract.limits.get(name, size)
            if multiple
            else size == contract.dims[name]
        )
        remarks += [] if is_promised else [f"{name}={size} lies outside what the contract promises"]
    return sizes, remarks


def verify(
    kernel_file: Path,
    contract_file: Path,
    dims: Mapping[str, str],
    options: ScriptOptions,
    echo: Callable[[str], None] | None = None,
    on_progress: Callable[[int, int], None] | None = None,
) -> ScriptResult:
    document = load(contract_file)
    result = review(fields.read_contract(document))
    contract = result.guessed
    blocking = [
        contract.contradiction(
            q.field, f"this is still open. {q.text}", f"see `cannbot contract check {contract_file}`"
        )
        for q in result.questions
        if not _is_left_out(q, document)
    ]
    if result.contradictions or blocking:
        return ScriptResult(result.contradictions or [fault.diagnostic() for fault in blocking])
    if options.device not in (None, contract.device):
        raise UsageError(f"--device is {options.device}, but the contract is for {contract.device}")
    sizes, remarks = _sizes(dims, contract)
    command = ["cannbot", "simulate", str(kernel_file), "--contract", str(contract_file)]
    command += ["--sku", options.sku] if options.sku else []
    job = {"text": document.text, "file": document.file, "dims": sizes, "command": command}
    outcome = run_script(
        kernel_file, replace(options, job=job), echo, "cannbot.contract.verify.child", on_progress
    )
    remarks += [f"the contract leaves out `{q.field}`, so {q.options[0]} was taken" for q in result.questions]
    outcome.unchecked[:0] = remarks
    return outcome
