"""Runs git in a way that takes no lock to read, starts no hook of the repository's, and reaches no remote."""

import contextlib
import os
import signal
import subprocess
from collections.abc import Mapping
from contextvars import ContextVar
from pathlib import Path

from etabli.protocol.refusals import Refusal

_SECONDS = 50
# A repository's own settings could name a program as its monitor.
_SETTINGS = ("core.fsmonitor=false", "core.hooksPath=/dev/null", "core.quotePath=false")
_VARIABLES = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_LITERAL_PATHSPECS": "1",
    "LC_ALL": "C",
}
# A partial clone would fetch whatever a command finds missing, through a program of its own choice.
_OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"}
# A service that a git hook or alias started has these, and they name another repository than the run's.
REPOSITORY_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")


class GitError(Exception):
    pass


class Cancellation:
    """Lets another thread end the git process that a call waits for, and refuse the call any other."""

    def __init__(self) -> None:
        self.is_requested = False
        self.process: subprocess.Popen[bytes] | None = None

    def request(self) -> None:
        self.is_requested = True
        if self.process:
            _kill(self.process)


current_cancellation: ContextVar[Cancellation] = ContextVar("current_cancellation")


def check_not_cancelled() -> None:
    """For a long piece of work that starts no git."""
    if current_cancellation.get(Cancellation()).is_requested:
        raise Refusal("cancelled")


def _kill(process: subprocess.Popen[bytes]) -> None:
    """Ends git with the filters that it started, which share its process group."""
    if process.returncode is None:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)


def _environment(settings: Mapping[str, str], may_fetch: bool) -> dict[str, str]:
    env = {name: value for name, value in os.environ.items() if name not in REPOSITORY_VARIABLES}
    # After the person's own. Unlike `-c`, these can spell a name that holds an equals sign.
    theirs = int(count) if (count := env.get("GIT_CONFIG_COUNT", "")).isdecimal() else 0
    for number, (key, value) in enumerate(settings.items(), theirs):
        env |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    env["GIT_CONFIG_COUNT"] = str(theirs + len(settings))
    return env | _VARIABLES | ({} if may_fetch else _OFFLINE)


def git(
    folder: Path,
    *arguments: str,
    stdin: bytes = b"",
    variables: Mapping[str, str] | None = None,
    settings: Mapping[str, str] | None = None,
    may_fetch: bool = False,
    timeout: float | None = _SECONDS,
    statuses: tuple[int, ...] = (0,),
) -> bytes:
    """`statuses` are those with which git has answered, and not failed."""
    command = ["git", *(part for setting in _SETTINGS for part in ("-c", setting)), *arguments]
    env, pipe = _environment(settings or {}, may_fetch) | dict(variables or {}), subprocess.PIPE
    cancellation = current_cancellation.get(Cancellation())
    try:
        process = subprocess.Popen(
            command, cwd=folder, env=env, stdin=pipe, stdout=pipe, stderr=pipe, process_group=0
        )
    except (OSError, ValueError) as error:
        raise GitError(f"git cannot be run ({getattr(error, 'strerror', error)})") from error
    with process:
        # Noted before the check, so that a request cannot fall between the two.
        cancellation.process = process
        try:
            output, errors = (b"", b"") if cancellation.is_requested else process.communicate(stdin, timeout)
        except subprocess.TimeoutExpired as error:
            raise GitError(f"git took over {timeout} s") from error
        finally:
            _kill(process)
    check_not_cancelled()
    if process.returncode not in statuses:
        said = errors.decode(errors="replace").strip().splitlines() or ["git failed"]
        why = next((line for line in said if line.startswith("fatal: ")), said[-1]).removeprefix("fatal: ")
        is_outside = why.startswith("not a git repository (or any")
        raise GitError("the folder is not a git repository" if is_outside else why)
    return output


def git_line(folder: Path, *arguments: str) -> str:
    return os.fsdecode(git(folder, *arguments)).removesuffix("\n")


def git_entries(folder: Path, *arguments: str) -> list[str]:
    """Splits the output of a command that was given `-z`."""
    return os.fsdecode(git(folder, *arguments)).split("\0")[:-1]
