"""`@kernel` and `@func`, and tracing a kernel into a Program."""

import inspect
from collections.abc import Callable, Sequence
from functools import update_wrapper, wraps
from typing import Any, NamedTuple, TypeVar, cast, overload

from cannbot.device.dtypes import DT, DType
from cannbot.device.parts import Side
from cannbot.device.profile import Device, load_device
from cannbot.diagnostics import Fault, Findings, Site
from cannbot.lang.global_tensors import GMTensor
from cannbot.lang.misuse import as_fault
from cannbot.lang.passes.auto_sync import add_synchronisation, order_around_resets
from cannbot.lang.passes.deferred import resolve_deferred
from cannbot.lang.program import GlobalSymbol, Program, Symbol
from cannbot.lang.rewrite import rewritten
from cannbot.lang.scalars import Var
from cannbot.lang.tracer import Tracer, active, tracing

F = TypeVar("F", bound=Callable[..., Any])
_MODES = {None: None, "mix": None, "vec": Side.VEC, "cube": Side.CUBE}


class Parameter(NamedTuple):
    """What tracing needs to know of an argument. `rank` is None for a scalar."""

    name: str
    dtype: DType
    rank: int | None = None
    #: Whether a tensor is too large for 32-bit indices.
    is_huge: bool = False


class Kernel:
    """A traced function. Launch it with `OpExec`."""

    def __init__(self, function: Callable[..., Any], device: str, mode: str | None) -> None:
        code = inspect.unwrap(function).__code__
        self.site = Site(code.co_filename, code.co_firstlineno)
        if mode not in _MODES:
            raise Fault(
                "type-error", f"a kernel's mode is 'vec', 'cube' or 'mix', not {mode!r}", site=self.site
            )
        update_wrapper(self, function)
        self.name: str = function.__name__
        self.function, self._device, self._only_side = function, device, _MODES[mode]

    @property
    def device(self) -> Device:
        return load_device(self._device)

    def __call__(self, *_: Any, **__: Any) -> Any:
        advice = f"launch it with OpExec({self.name}, simulator=True)(...); share code through @func()"
        raise Fault("type-error", f"the kernel `{self.name}` cannot be called directly", advice)

    def trace(self, parameters: Sequence[Parameter], findings: Findings) -> Program:
        """Warnings and notes go to `findings`; an error is raised as a Fault."""
        body = rewritten(self.function)
        tracer = Tracer(self.device, findings, is_rewritten=body is not None, only_side=self._only_side)
        symbols = [self._symbol(parameter) for parameter in parameters]
        with tracing(tracer):
            try:
                # The body gets copies, so that assigning to a parameter leaves the argument as it was.
                values = [
                    GMTensor(s) if isinstance(s, GlobalSymbol) else Var(Var.wrapping(s), name=s.name)
                    for s in symbols
                ]
                call = inspect.signature(self.function).bind(
                    **{p.name: v for p, v in zip(parameters, values, strict=True)}
                )
                result = (body or self.function)(*call.args, **call.kwargs)
                if tracer.open_statements:
                    raise tracer.left_open()
            except Exception as error:
                raise as_fault(error, self.site) from error
        order_around_resets(tracer)
        program = Program(
            name=self.name,
            device=self.device,
            site=self.site,
            parameters=symbols,
            outputs=self._outputs(result),
            returns_sequence=isinstance(result, tuple | list),
            workspaces=tracer.workspaces,
            allocations=tracer.allocations,
            event_requests=tracer.event_requests,
            unchecked=tracer.unchecked,
            body=resolve_deferred([*tracer.prologue, *tracer.body, *tracer.epilogue]),
        )
        add_synchronisation(program)
        return program

    def _symbol(self, parameter: Parameter) -> GlobalSymbol | Symbol:
        name, dtype, rank, is_huge = parameter
        if rank is None:
            return Symbol(dtype, name)
        shape = tuple(Symbol(DT.int64 if is_huge else DT.int, f"{name}_dim{axis}") for axis in range(rank))
        return GlobalSymbol(name, dtype, shape, self.site)

    def _outputs(self, result: Any) -> list[GlobalSymbol]:
        results = [] if result is None else result if isinstance(result, tuple | list) else [result]
        for each in results:
            if not isinstance(each, GMTensor):
                message = (
                    f"`{self.name}` returns a {type(each).__name__}, but a kernel's outputs are GMTensors"
                )
                raise Fault(
                    "type-error",
                    message,
                    "store the result to an output parameter, and return that",
                    site=self.site,
                )
        return [each.storage for each in results]


class KernelDecorator:
    """`@kernel()`. Parameters are GMTensors and Vars, and the kernel returns the tensors it writes.

    `mode="vec"` or `"cube"` confines it to one side.
    """

    def __init__(self, device: str) -> None:
        self._device = device

    @overload
    def __call__(self, function: Callable[..., Any], /) -> Kernel: ...
    @overload
    def __call__(self, /, *, mode: str | None = None) -> Callable[[Callable[..., Any]], Kernel]: ...
    def __call__(self, function: Any = None, /, *, mode: str | None = None) -> Any:
        if callable(function):
            return Kernel(function, self._device, mode)
        return lambda decorated: Kernel(decorated, self._device, function or mode)


@overload
def func(function: F) -> F: ...
@overload
def func() -> Callable[[F], F]: ...
def func(function: Any = None) -> Any:
    """A helper that is inlined where a kernel calls it. Its `if`, `for` and `break` work as in a kernel."""

    def decorate(function: F) -> F:
        @wraps(function)
        def inlined(*args: Any, **kwargs: Any) -> Any:
            tracer = active()
            if not tracer:
                return function(*args, **kwargs)
            depth = len(tracer.open_statements)
            result = (rewritten(function) or function)(*args, **kwargs)
            if len(tracer.open_statements) > depth:
                raise tracer.left_open()
            return result

        return cast(F, inlined)

    return decorate if function is None else decorate(function)
