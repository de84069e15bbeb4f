"""The child process: reads one PyTorch file, and leaves what it found, or a fault, as JSON."""

import faulthandler
import json
import os
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

from cannbot.diagnostics import Fault, UsageError
from cannbot.launch.script import MOST_MEMORY_BYTES


def main() -> None:
    answer, stack, path, timeout = sys.argv[1:]
    descriptor = os.open(stack, os.O_WRONLY)
    faulthandler.enable(descriptor)
    faulthandler.dump_traceback_later(float(timeout), file=descriptor, exit=True)
    _limit_memory()
    sys.argv = [path]
    draft = Path(f"{answer}.draft")
    draft.write_text(json.dumps(_answer(Path(path)), default=sorted), "utf-8")
    draft.rename(answer)
    os._exit(0)  # the file may have left threads running


def _limit_memory() -> None:
    """Tensors cost nothing here, but the file can still allocate in other ways."""
    if sys.platform == "linux":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if soft == resource.RLIM_INFINITY or soft > MOST_MEMORY_BYTES:
            resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY_BYTES, hard))


def _answer(path: Path) -> dict[str, Any]:
    try:
        from cannbot.contract.intake.torch_file import read_torch_file
    except (ImportError, OSError) as error:
        advice = "install it with `pip install 'cannbot[torch]'`"
        return {"fault": UsageError(f"PyTorch cannot be imported: {error}", advice).diagnostic().to_json()}
    sys.dont_write_bytecode = True  # leave no __pycache__ among the user's files
    sys.path.insert(0, str(path.resolve().parent))
    try:
        return {"found": asdict(read_torch_file(path))}
    except Fault as fault:
        return {"fault": fault.diagnostic().to_json()}
