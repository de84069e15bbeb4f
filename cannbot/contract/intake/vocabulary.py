"""Holding a traced formula to what contracts understand, and blaming the user's line if it falls outside."""

from cannbot.contract.formula.operations.table import OPERATIONS
from cannbot.contract.formula.parse import parse_formula
from cannbot.contract.intake.found import Found
from cannbot.contract.intake.sizes import Sizes
from cannbot.contract.intake.steps import Step, Trace
from cannbot.contract.intake.write import write_formula
from cannbot.diagnostics import Fault


def check_vocabulary(found: Found, trace: Trace, sizes: Sizes) -> None:
    calls = [step for step in trace.needed_by(trace.outputs) if step.style != "input"]
    types = {name: kind for name, kind in found.inputs.items() if kind}
    for step in calls:
        if not _is_known(step):
            name = step.op if step.style == "method" else f"{step.style}.{step.op}"
            raise Fault("unsupported", f"the operation `{name}` is not supported", site=step.site)
    if len(types) < len(found.inputs) or found.scalars:
        return  # without types, only the names can be checked

    def fault_in(results: list[Step]) -> Fault | None:
        try:
            text = write_formula(trace.needed_by(results), results, sizes)
            graph = parse_formula(text, types, {}, found.dims)
        except Fault as fault:
            return fault
        for step, node in zip(results, graph.outputs.values(), strict=False):
            traced = str(getattr(step.value, "dtype", node.type.dtype)).removeprefix("torch.")
            if traced != node.type.dtype:
                message = f"`{step.op}` gives {traced} in the file, but {node.type.dtype} in a formula"
                return Fault(
                    "unsupported", message, "write casts out, in place of autocast or a default dtype"
                )
        return None

    if not (whole := fault_in(trace.outputs)):
        return
    for step in calls if whole.code != "bad-input" else ():
        if fault := fault_in([step]):
            raise Fault("unsupported", fault.message, fault.help, site=step.site)
    raise Fault("limit", whole.message, "give the part that is to be one kernel")


def _is_known(step: Step) -> bool:
    if step.style in ("attribute", "math") or step.op == "getitem":
        return True
    return (f"linalg.{step.op}" if step.style == "torch.linalg" else step.op) in OPERATIONS
