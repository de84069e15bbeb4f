"""Reviews a contract: what contradicts, what follows from the formula, and what must be asked."""

from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

from cannbot.contract.analysis import Analysis, in_formula, plain_contradictions
from cannbot.contract.document import flow
from cannbot.contract.formula.graph import Shape
from cannbot.contract.formula.shapes import guess_shapes
from cannbot.contract.model import Contract, Operand
from cannbot.contract.names import is_float
from cannbot.contract.stages import has_choice_of_topology, topologies_for
from cannbot.diagnostics import Diagnostic, Fault, UsageError
from cannbot.resources import load_reference

_MOST_OPTIONS = 3


def policy() -> Any:
    return load_reference("contracts/policy.yaml")


@dataclass
class Question:
    #: The key of the policy that it comes from.
    kind: str
    field: str
    text: str
    #: The best guess comes first. None of them if there is nothing to guess from.
    values: list[Any]

    @property
    def options(self) -> list[str]:
        return [value if isinstance(value, str) else flow(value) for value in self.values]

    def to_json(self) -> dict[str, Any]:
        default = self.options[0] if self.values else None
        return {"field": self.field, "text": self.text, "options": self.options, "default": default}


@dataclass
class Review:
    #: The contract with every open field set to its best guess.
    guessed: Contract
    questions: list[Question] = field(default_factory=list)
    contradictions: list[Diagnostic] = field(default_factory=list)
    #: Fields that the file leaves out and that follow from the rest.
    derived: dict[str, Any] = field(default_factory=dict)
    analysis: Analysis | None = None

    def ask(self, kind: str, path: str, values: list[Any], **words: str) -> Any:
        self.questions.append(Question(kind, path, policy()["ask"][kind]["text"].format(**words), values))
        return values[0] if values else None


def review(contract: Contract) -> Review:
    result = Review(deepcopy(contract, {id(contract.document): contract.document}))
    try:
        result.contradictions = [fault.diagnostic() for fault in _plain_contradictions(contract)]
        if not result.contradictions:
            _review(result)
    except UsageError:
        raise
    except Fault as fault:
        result.contradictions.append(fault.diagnostic())
    order = list(policy()["ask"])
    result.questions.sort(key=lambda question: order.index(question.kind))
    return result


def _plain_contradictions(contract: Contract) -> list[Fault]:
    try:
        return list(plain_contradictions(contract))
    except Fault as fault:
        raise in_formula(contract, fault) from None


def _review(result: Review) -> None:
    contract = result.guessed
    if contract.device is None:
        needs_a5 = any(
            "float8" in str(own.dtype) for own in (*contract.inputs.values(), *contract.outputs.values())
        )
        if needs_a5 or "float8" in (contract.formula or ""):
            contract.device = result.derived["device"] = "a5"
        else:
            contract.device = result.ask("device", "device", ["a2", "a5"])
    if contract.accumulation is None:
        contract.accumulation = result.ask("accumulation", "accumulation", ["replace", "atomic_add"])
    for name, scalar in contract.scalars.items():
        if scalar.value is None:
            likely = policy()["scalars"].get(name, 1.0) if is_float(scalar.dtype or "float") else 4
            scalar.value = result.ask("scalar", f"scalars.{name}.value", [likely, 2 * likely], name=name)
    if not contract.formula:
        result.ask("formula", "formula", [])
        return
    # An integer scalar may be a size, and so shape the outputs.
    is_guessing = _settle_inputs(result) or any(
        question.kind == "scalar" and isinstance(question.values[0], int) for question in result.questions
    )
    _settle_sizes(result)
    analysis = result.analysis = Analysis.of(contract)
    if not is_guessing:
        result.contradictions += [fault.diagnostic() for fault in analysis.contradictions()]
    _settle_the_rest(result, analysis, is_guessing)


def _settle_inputs(result: Review) -> bool:
    """Returns whether any had to be guessed."""
    contract, asked = result.guessed, len(result.questions)
    if any(own.shape is None for own in contract.inputs.values()):
        known: dict[str, Shape | None] = {name: own.shape for name, own in contract.inputs.items()}
        try:
            guesses = guess_shapes(contract.formula or "", known)
        except Fault as fault:
            raise in_formula(contract, fault) from None
        for name, own in contract.inputs.items():
            if own.shape is None:
                shapes = _fitting(guesses.get(name) or [("M", "N")], own.broadcast)[:_MOST_OPTIONS]
                if own.broadcast and len(shapes) == 1:
                    own.shape = result.derived[f"inputs.{name}.shape"] = shapes[0]
                    continue
                is_small = len(shapes) > 1 and len(shapes[0]) < max(
                    len(each[0]) for each in guesses.values() if each
                )
                kind = "broadcast" if is_small or (len(shapes) > 1 and len(shapes[0]) == 1) else "input-shape"
                own.shape = result.ask(kind, f"inputs.{name}.shape", shapes, name=name)
    given = [own.dtype for own in contract.inputs.values() if own.dtype and is_float(own.dtype)]
    for name, own in contract.inputs.items():
        if own.dtype is None:
            dtypes = list(dict.fromkeys([*given[:1], "float16", "bfloat16", "float32"]))
            own.dtype = result.ask(
                "input-dtype", f"inputs.{name}.dtype", _typeable(contract, name, dtypes), name=name
            )
    return len(result.questions) > asked


def _fitting(shapes: list[Shape], broadcast: str | None) -> list[Shape]:
    tests = {"rows": lambda s: len(s) == 1, "columns": lambda s: len(s) > 1 and s[-1] == 1}
    return list(filter(tests[broadcast], shapes)) or shapes if broadcast in tests else shapes


def _typeable(contract: Contract, name: str, dtypes: list[str]) -> list[str]:
    """The dtypes with which the formula makes sense, while the other open ones follow suit."""
    fitting = []
    for choices in (dtypes, ["bool", "int64"]):
        for dtype in choices:
            trial = deepcopy(contract, {id(contract.document): contract.document})
            for other, own in trial.inputs.items():
                own.dtype = dtype if other == name else own.dtype or (dtype if is_float(dtype) else dtypes[0])
            try:
                Analysis.of(trial)
                fitting.append(dtype)
            except Fault:
                continue
        if fitting:
            return fitting
    return dtypes


def _settle_sizes(result: Review) -> None:
    contract, typical = result.guessed, policy()["typical_sizes"]
    names = contract.dim_names
    if missing := [name for name in names if name not in contract.dims]:
        guess = {name: contract.dims.get(name) or typical.get(name, typical["default"]) for name in names}
        multiples = contract.tails or {}
        guess.update(
            {name: -(-guess[name] // multiples.get(name, 1)) * multiples.get(name, 1) for name in missing}
        )
        larger = {name: size * (4 if name in missing else 1) for name, size in guess.items()}
        contract.dims = result.ask("dims", "dims", [guess, larger], dims=", ".join(missing))
    if contract.tails is None and not names:
        contract.tails = result.derived["tails"] = {}


def _settle_the_rest(result: Review, analysis: Analysis, is_guessing: bool) -> None:
    contract = result.guessed
    derived: dict[str, Any] = {}
    if contract.tails is None:
        every = dict.fromkeys(contract.dim_names, 1)
        aligned = {n: 16 if n in analysis.reduction_axes and contract.dims[n] % 16 == 0 else 1 for n in every}
        contract.tails = result.ask("tails", "tails", [every, *([aligned] if aligned != every else []), {}])
    for name, own in contract.inputs.items():
        if broadcast := analysis.broadcast_of(name):
            derived.update({} if own.broadcast else {f"inputs.{name}.broadcast": broadcast})
            if own.staging is None:
                own.staging = result.ask("staging", f"inputs.{name}.staging", ["kernel", "caller"], name=name)
    for name, node in analysis.outputs.items():
        own = contract.outputs.setdefault(name, Operand())
        if own.dtype is None:
            dtypes, path = analysis.output_dtypes(name), f"outputs.{name}.dtype"
            own.dtype = (
                result.ask("output-dtype", path, dtypes, name=name)
                if len(dtypes) > 1
                else derived.setdefault(path, dtypes[0])
            )
        if own.shape is None:
            own.shape = derived[f"outputs.{name}.shape"] = node.type.shape
    if contract.reduction_axes is None:
        contract.reduction_axes = derived["reduction_axes"] = analysis.reduction_axes
    if contract.accumulate is None:
        contract.accumulate = derived["casts.accumulate"] = analysis.accumulator
    if contract.post is None and (narrow := analysis.open_post_dtype):
        contract.post = result.ask("post-cast", "casts.post", ["float32", narrow])
    elif contract.post is None:
        contract.post = derived["casts.post"] = "float32"
    if contract.topology is None:
        holders = topologies_for(analysis.graph)[:_MOST_OPTIONS]
        if has_choice_of_topology(analysis.graph) and len(holders) > 1:
            contract.topology = result.ask("topology", "topology", holders)
        else:
            contract.topology = derived["topology"] = holders[0]
    if not is_guessing:  # what rests on a guess would outlive its answer
        result.derived.update(derived)
