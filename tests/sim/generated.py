"""Kernels made from text, and launches of a Program that a test has edited."""

import linecache
from itertools import count

from cannbot.device.profile import choose_target
from cannbot.diagnostics import Findings
from cannbot.launch.arguments import bind_arguments
from cannbot.launch.prepared import Prepared
from cannbot.launch.simulate import Launch, run_program

_NUMBERS = count()


def load_kernel(source, name):
    file = f"<generated {next(_NUMBERS)}>"
    linecache.cache[file] = len(source), None, source.splitlines(keepends=True), file
    names = {"__name__": "generated"}
    exec(compile(source, file, "exec"), names)
    return names[name]


def launch_edited(kernel, args, edit=None, cores=1):
    arguments, findings = bind_arguments(kernel, args, {}), Findings()
    program = kernel.trace([argument.parameter for argument in arguments], findings)
    if edit:
        edit(program)
    launch = Launch(kernel.name, choose_target(kernel.device, None, cores))
    run_program(Prepared(program), arguments, launch, findings)
    launch.diagnostics = findings.sorted()
    return launch
