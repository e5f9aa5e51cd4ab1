"""Runs the person's own programs, such as their git with its hooks, for an action that they asked for.

Nobody sits at their keyboard. Our process has no terminal and they get no editor, so one that asks a question
there fails at once. They have no deadline, since a hook can take minutes, but they can be stopped.
"""

import contextlib
import os
import selectors
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from etabli.protocol.limits import KIB, STOP_SECONDS
from etabli.protocol.refusals import Refusal
from etabli.workers.git.command import REPOSITORY_VARIABLES

_UNATTENDED = {
    "GIT_TERMINAL_PROMPT": "0",
    "GCM_INTERACTIVE": "never",
    "GIT_EDITOR": "true",
    "GIT_MERGE_AUTOEDIT": "no",
    "GIT_PAGER": "cat",
    # Git must complain in English, since own_git.py reads its words. LC_ALL would also change the encoding
    # that hooks use.
    "LANGUAGE": "en",
}
# With GPG_TTY, gpg would ask for a passphrase on the terminal that started the service.
_NOT_INHERITED = ("GPG_TTY", *REPOSITORY_VARIABLES)
_POLL_SECONDS = 0.05
_KEPT_BYTES = 64 * KIB


class Ran(NamedTuple):
    status: int
    # The end of what it wrote, on both its outputs.
    said: str


def unattended_environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in _NOT_INHERITED} | _UNATTENDED


class Console:
    def __init__(self, show: Callable[[bytes], object] = lambda _: None) -> None:
        self._show = show
        # Set from a signal handler, or from another thread.
        self.must_stop = False

    def say(self, line: str) -> None:
        self._show(f"{line}\n".encode(errors="replace"))

    @contextlib.contextmanager
    def omitting(self, *lines: bytes) -> Iterator[None]:
        """Within the block, a line of output that is exactly one of these is not shown."""
        show, held = self._show, b""

        def show_the_rest(chunk: bytes) -> None:
            nonlocal held
            *whole, last = (held + chunk).split(b"\n")
            # A read can end in the middle of such a line, so a possible start of one is held back.
            held = last if any(line.startswith(last) for line in lines) else b""
            show(b"".join(line + b"\n" for line in whole if line not in lines) + last.removeprefix(held))

        self._show = show_the_rest
        try:
            yield
        finally:
            self._show = show
            show(held)

    def check_not_stopped(self) -> None:
        if self.must_stop:
            raise Refusal("job_stopped")

    def run(
        self,
        folder: Path,
        command: Sequence[str],
        variables: Mapping[str, str] | None = None,
        may_stop: Callable[[], bool] = lambda: True,
        stdin: bytes = b"",
    ) -> Ran:
        """Shows the output as it comes. A stop is put off for as long as `may_stop` says no."""
        self.check_not_stopped()
        try:
            with tempfile.TemporaryFile() as given:
                given.write(stdin)
                given.seek(0)
                process = subprocess.Popen(
                    command,
                    cwd=folder,
                    env=unattended_environment() | dict(variables or {}),
                    stdin=given,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.STDOUT,
                    process_group=0,
                )
        except (OSError, ValueError) as error:
            why = getattr(error, "strerror", error)
            raise Refusal("job_failed", f"{command[0]} cannot be run ({why})") from error
        with process:
            said = self._follow(process, may_stop)
        if process.returncode:
            self.check_not_stopped()
        return Ran(process.returncode, said.decode(errors="replace"))

    def _follow(self, process: subprocess.Popen[bytes], may_stop: Callable[[], bool]) -> bytes:
        """Reads the output until the program exits, since a daemon that it started may hold the pipe open."""
        assert process.stdout
        said, asked_at, ended_at = b"", None, None
        with selectors.DefaultSelector() as selector:
            selector.register(process.stdout, selectors.EVENT_READ)
            while True:
                if ended_at is None and process.poll() is not None:
                    ended_at = time.monotonic()
                chunk = b""
                if selector.select(0 if ended_at else _POLL_SECONDS):
                    if chunk := os.read(process.stdout.fileno(), _KEPT_BYTES):
                        self._show(chunk)
                        said = (said + chunk)[-_KEPT_BYTES:]
                    else:
                        selector.unregister(process.stdout)
                        with contextlib.suppress(subprocess.TimeoutExpired):
                            process.wait(_POLL_SECONDS)
                if ended_at and (not chunk or time.monotonic() > ended_at + 1):
                    break
                if asked_at is None and self.must_stop and may_stop():
                    # On SIGTERM, git removes its lock files.
                    asked_at = time.monotonic()
                    _signal(process, signal.SIGTERM)
                elif asked_at and time.monotonic() > asked_at + STOP_SECONDS:
                    _signal(process, signal.SIGKILL)
        if asked_at:
            _end_group(process, asked_at + STOP_SECONDS)
        return said


def _signal(process: subprocess.Popen[bytes], number: int) -> bool:
    try:
        os.killpg(process.pid, number)
    except (ProcessLookupError, PermissionError):
        return False
    return True


def _end_group(process: subprocess.Popen[bytes], deadline: float) -> None:
    """Gives a hook that outlives its git some time to put back the files that it had set aside."""
    while _signal(process, 0) and time.monotonic() < deadline:
        time.sleep(_POLL_SECONDS)
    _signal(process, signal.SIGKILL)
