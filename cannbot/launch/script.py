"""Running a user's kernel file in a child process, under a time limit. Imports nothing heavy."""

import codecs
import contextlib
import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import IO, Any

from cannbot.diagnostics import Diagnostic, Fault, Findings, Site, UsageError

DEFAULT_TIMEOUT = 300.0
MOST_MEMORY_BYTES = 16 * 2**30
MOST_STDOUT_CHARACTERS = 1_000_000
#: How long after the time limit the child may take to start, and to say where it was.
_GRACE_SECONDS = 5
_START = "from cannbot.launch.child import main; main()"


@dataclass(frozen=True, kw_only=True)
class ScriptOptions:
    device: str | None = None
    sku: str | None = None
    cores: int | None = None
    allowed: Sequence[str] = ()
    timeout: float = DEFAULT_TIMEOUT
    arguments: Sequence[str] = ()

    def timeout_fault(self, site: Site | None) -> Fault:
        advice = "look for a loop that does not end, use a smaller shape, or raise --timeout"
        return Fault("limit", f"the run was stopped after {self.timeout:g} seconds", advice, site=site)


@dataclass
class ScriptResult:
    diagnostics: list[Diagnostic] = field(default_factory=list)
    launches: list[dict[str, Any]] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)
    stdout: str = ""


def run_script(path: Path, options: ScriptOptions, echo: Callable[[str], None] | None = None) -> ScriptResult:
    """`echo` is given the file's output as it comes."""
    if path.suffix.lower() in (".asc", ".cpp", ".cc", ".cu", ".ipynb"):
        raise UsageError(f"{path} is not a Python file, and only those can be simulated")
    environment = {"OPENBLAS_NUM_THREADS": "1", **os.environ, "PYTHONIOENCODING": "utf-8:backslashreplace"}
    with tempfile.TemporaryDirectory(prefix="cannbot-") as folder:
        events, stack = Path(folder, "events"), Path(folder, "stack")
        events.touch()
        stack.touch()
        command = [
            sys.executable,
            "-P",
            "-u",
            "-c",
            _START,
            str(events),
            str(stack),
            str(path),
            json.dumps(asdict(options)),
        ]
        child = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, env=environment, start_new_session=True
        )
        output: list[str] = []
        reader = threading.Thread(target=_collect, args=(child.stdout, output, echo), daemon=True)
        reader.start()
        try:
            status: int | None = child.wait(options.timeout + _GRACE_SECONDS)
        except subprocess.TimeoutExpired:
            status = None
        finally:
            _kill(child)
        reader.join(_GRACE_SECONDS)
        result = _read_events(events, stack.read_text("ascii", "replace"), status, path, options)
    result.stdout = "".join(output)
    return result


def _kill(child: "subprocess.Popen[bytes]") -> None:
    """The file's own children go with it."""
    with contextlib.suppress(OSError):
        if hasattr(os, "killpg"):
            os.killpg(child.pid, signal.SIGKILL)
        child.kill()
    child.wait()


def _collect(pipe: IO[bytes], output: list[str], echo: Callable[[str], None] | None) -> None:
    decoder, room = codecs.getincrementaldecoder("utf-8")("replace"), MOST_STDOUT_CHARACTERS
    with pipe:
        while chunk := os.read(pipe.fileno(), 65536):
            if room < 0:
                continue
            text = decoder.decode(chunk)
            room -= len(text)
            if room < 0:
                text = f"{text[:room]}\n[output past {MOST_STDOUT_CHARACTERS:,} characters is left out]\n"
            output.append(text)
            if echo:
                with contextlib.suppress(OSError):
                    echo(text)


def _innermost_site(stack: str, path: Path) -> Site | None:
    """The file's line in a stack that `faulthandler` dumped."""
    escaped = str(path).encode("ascii", "backslashreplace").decode()
    match = re.search(rf'File "{re.escape(escaped)}", line (\d+)', stack)
    return Site(str(path), int(match[1])) if match else None


def _read_events(
    events: Path, stack: str, status: int | None, path: Path, options: ScriptOptions
) -> ScriptResult:
    result, findings, has_finished = ScriptResult(), Findings(), False
    for line in events.read_text(encoding="utf-8").split("\n")[:-1]:
        event = json.loads(line)
        has_finished |= "finished" in event
        if "diagnostic" in event:
            findings.add(Diagnostic.from_json(event["diagnostic"]))
        if "launch" in event:
            result.launches.append(event["launch"])
            result.unchecked += [text for text in event["unchecked"] if text not in result.unchecked]
    site = _innermost_site(stack, path)
    if (status is None or stack.startswith("Timeout")) and not has_finished:
        findings.add(options.timeout_fault(site).diagnostic())
    elif status and not has_finished:
        how = f"was killed by {signal.strsignal(-status)!r}" if status < 0 else f"ended with status {status}"
        message = f"the process {how} before the file's end"
        findings.add(Diagnostic("script-error", "error", message, str(path), site.line if site else None))
    result.diagnostics = findings.sorted()
    if not result.launches and not any(diagnostic.severity == "error" for diagnostic in result.diagnostics):
        advice = 'under `if __name__ == "__main__":`, call OpExec(my_kernel, simulator=True)(...)'
        message = "the file launched no kernel, so nothing was checked"
        result.diagnostics.append(Diagnostic("script-error", "error", message, str(path), help=advice))
    return result
