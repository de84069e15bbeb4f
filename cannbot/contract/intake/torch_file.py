"""Reading a PyTorch file in this process: run it, trace it, and describe what it computes."""

import random
import traceback
from pathlib import Path

import torch

from cannbot.contract.formula.graph import TensorType
from cannbot.contract.intake.dataless import Dataless
from cannbot.contract.intake.dimension_names import name_dimensions
from cannbot.contract.intake.found import Found
from cannbot.contract.intake.ranges import find_ranges
from cannbot.contract.intake.record import record
from cannbot.contract.intake.record_untyped import record_untyped
from cannbot.contract.intake.sizes import Sizes
from cannbot.contract.intake.stand_ins import stand_ins
from cannbot.contract.intake.steps import Trace
from cannbot.contract.intake.task import load_task
from cannbot.contract.intake.vocabulary import check_vocabulary
from cannbot.contract.intake.write import write_formula
from cannbot.diagnostics import Fault, Site, UsageError


def read_torch_file(path: Path) -> Found:
    sizes = Sizes()
    try:
        with stand_ins():
            try:
                return _read(path, sizes)
            except (TypeError, AttributeError, AssertionError):
                # NumPy, for one, takes no symbolic size. A real mistake is raised again.
                sizes = Sizes(are_plain=True)
                return _read(path, sizes)
    except BaseException as error:
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
        site = Site(str(path), frames[-1].lineno or 1) if frames else None
        if isinstance(error, Fault):
            error.site = error.site or site
            raise
        reason = sizes.with_numbers(str(error).strip().partition("\n")[0][:300])
        raise UsageError(f"{path} failed with {type(error).__name__}: {reason}", site=site) from error


def _read(path: Path, sizes: Sizes) -> Found:
    trace, dataless, originals = Trace(str(path)), Dataless(), {}
    random.seed(0)  # some files draw their sizes
    with torch.device("meta"), dataless:
        task = load_task(path)
    if task.call:
        originals = record(task, trace, sizes)
    else:
        with torch.device("meta"):
            record_untyped(task, trace, sizes)
    found = _describe(task.name, trace, sizes)
    for step, original in originals.items():
        if step.op in found.inputs and (bounds := dataless.bounds_of(original)):
            found.ranges.setdefault(step.op, bounds)
    check_vocabulary(found, trace, sizes)
    found.assumptions += task.assumptions
    return found


def _describe(name: str, trace: Trace, sizes: Sizes) -> Found:
    steps = trace.needed_by(trace.outputs)
    name_dimensions(steps, sizes)
    found = Found(name, write_formula(steps, trace.outputs, sizes), ranges=find_ranges(steps, sizes))
    for step in trace.inputs():
        if step not in steps:
            continue
        if step.op in trace.scalars:
            found.scalars[step.op] = None
        elif step.value is None:
            found.inputs[step.op] = None
        else:
            dtype = str(step.value.dtype).removeprefix("torch.")
            found.inputs[step.op] = TensorType(dtype, tuple(map(sizes.dim, step.value.shape)))
    found.dims = {dim: sizes.example(axis) for axis, dim in sizes.names.items()}
    found.fixed_dims = {sizes.names[axis] for axis in sizes.pinned(sizes.names)}
    found.assumptions = [("formula", choice, why) for choice, why in trace.choices.items()]
    return found
