"""The parent's side of the child process that runs a PyTorch file."""

import contextlib
import json
import os
import re
import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from cannbot.contract.formula.graph import TensorType
from cannbot.contract.intake.found import Found
from cannbot.diagnostics import Fault, Site, UsageError

_START = "from cannbot.contract.intake.child import main; main()"
#: How long after the time limit the child may take to say where it was.
_GRACE_SECONDS = 5


def trace_in_child(path: Path, timeout: float) -> Found:
    if not 0 < timeout <= 86400:
        raise UsageError(f"the time limit must be above 0 and at most 86400 seconds, not {timeout:g}")
    with tempfile.TemporaryDirectory(prefix="cannbot-") as folder:
        answer, stack = Path(folder, "answer"), Path(folder, "stack")
        stack.touch()
        command = [sys.executable, "-P", "-c", _START, str(answer), str(stack), str(path), str(timeout)]
        status = _run(command, timeout + _GRACE_SECONDS)
        if answer.exists():
            return _decode(json.loads(answer.read_text("utf-8")))
        dump = stack.read_text("ascii", "replace")
    escaped = str(path).encode("ascii", "backslashreplace").decode()
    line = re.search(rf'File "{re.escape(escaped)}", line (\d+)', dump)
    site = Site(str(path), int(line[1])) if line else None
    if status is None or dump.startswith("Timeout"):
        advice = 'look for a loop that does not end, or move slow work under `if __name__ == "__main__":`'
        raise Fault("limit", f"reading {path} was stopped after {timeout:g} seconds", advice, site=site)
    how = f"was killed by {signal.strsignal(-status)!r}" if status < 0 else f"ended with status {status}"
    raise UsageError(f"the process that ran {path} {how}", site=site)


def _run(command: list[str], timeout: float) -> int | None:
    silent = subprocess.DEVNULL
    child = subprocess.Popen(command, stdin=silent, stdout=silent, stderr=silent, start_new_session=True)
    try:
        return child.wait(timeout)
    except subprocess.TimeoutExpired:
        return None
    finally:
        with contextlib.suppress(OSError):
            if hasattr(os, "killpg"):
                os.killpg(child.pid, signal.SIGKILL)  # the file's own children go with it
            child.kill()
        child.wait()


def _decode(answer: dict[str, Any]) -> Found:
    if fault := answer.get("fault"):
        site = Site(fault["file"], fault["line"]) if fault["file"] else None
        if fault["code"] == "bad-input":
            raise UsageError(fault["message"], fault["help"], site=site)
        raise Fault(fault["code"], fault["message"], fault["help"], site=site)
    found = Found(**answer["found"])
    for name, fields in answer["found"]["inputs"].items():
        found.inputs[name] = fields and TensorType(fields["dtype"], tuple(fields["shape"]))
    found.fixed_dims = set(found.fixed_dims)
    found.ranges = {name: (least, most) for name, (least, most) in found.ranges.items()}
    found.assumptions = [(field, value, why) for field, value, why in found.assumptions]
    return found
