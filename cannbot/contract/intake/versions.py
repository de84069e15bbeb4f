"""Which step each tensor stands for, as in-place operations change it."""

from dataclasses import dataclass
from typing import Any

from cannbot.contract.intake.steps import Step
from cannbot.diagnostics import Fault


@dataclass
class _Version:
    #: Kept, so that no other object takes its id.
    tensor: Any
    storage: Any
    step: Step
    #: A write through another view of the storage, which `step` knows nothing of.
    missed: Step | None = None


class Versions:
    def __init__(self) -> None:
        self._by_id: dict[int, _Version] = {}

    def __contains__(self, tensor: Any) -> bool:
        return id(tensor) in self._by_id

    def bind(self, tensor: Any, step: Step, storage: Any) -> None:
        self._by_id[id(tensor)] = _Version(tensor, storage, step)

    def storage_of(self, tensor: Any) -> Any:
        return self._by_id[id(tensor)].storage

    def step_of(self, tensor: Any) -> Step:
        version = self._by_id[id(tensor)]
        if write := version.missed:
            message = f"an in-place `{write.op}` changes a tensor that is later read through another view"
            raise Fault("unsupported", message, "use the operation's pure form", site=write.site)
        return version.step

    def overwrite(self, tensor: Any, step: Step) -> None:
        before, storage = self.step_of(tensor), self.storage_of(tensor)
        if step is before:
            return
        for version in self._by_id.values():
            if version.storage is storage and version.step is before:
                version.step = step
            elif version.storage is storage:
                version.missed = step
