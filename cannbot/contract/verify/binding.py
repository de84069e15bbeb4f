"""Finds the kernel that a contract is about, and matches its parameters by name."""

import inspect
from collections.abc import Mapping
from typing import Any

from cannbot.contract.model import Contract
from cannbot.diagnostics import Fault, Site
from cannbot.lang.kernel import Kernel
from cannbot.suggest import did_you_mean


def _parameters(kernel: Kernel) -> Mapping[str, inspect.Parameter]:
    return inspect.signature(kernel).parameters


def _unmatched(kernel: Kernel, contract: Contract) -> Fault | None:
    tensors, parameters = [*contract.inputs, *contract.outputs], _parameters(kernel)
    known = [*tensors, *contract.scalars, *contract.dims]
    for name, parameter in parameters.items():
        if name not in known and parameter.default is parameter.empty:
            message = f"the parameter `{name}` of `{kernel.name}` is not in the contract"
            advice = (
                did_you_mean(name, set(known) - set(parameters)) or f"the contract has {', '.join(known)}"
            )
            return Fault("contract", message, advice, site=kernel.site)
    for name in tensors:
        if name not in parameters:
            message = f"`{kernel.name}` has no parameter for the contract's `{name}`"
            return Fault("contract", message, "parameters are bound by name", site=kernel.site)
    return None


def find_kernel(names: Mapping[str, Any], contract: Contract, file: str) -> Kernel:
    kernels = list(dict.fromkeys(value for value in names.values() if isinstance(value, Kernel)))
    if not kernels:
        raise Fault("script-error", "the file defines no @kernel() at its top level", site=Site(file, 1))
    named = [kernel for kernel in kernels if kernel.name in (contract.name, f"{contract.name}_kernel")]
    fitting = [kernel for kernel in named or kernels if not _unmatched(kernel, contract)]
    if not fitting and (fault := _unmatched((named or kernels)[-1], contract)):
        raise fault
    if len(fitting) > 1:
        problem = f"several kernels fit: {', '.join(kernel.name for kernel in fitting)}"
        raise contract.contradiction("name", problem, "set it to the one that is meant")
    if fitting[0].device.name != contract.device:
        problem = f"it is {contract.device}, but `{fitting[0].name}` is written for {fitting[0].device.name}"
        raise contract.contradiction("device", problem)
    return fitting[0]


def arguments_for(kernel: Kernel, values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: values[name] for name in _parameters(kernel) if name in values}
