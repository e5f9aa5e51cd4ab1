"""Runs git in a way that takes no lock to read, starts no hook of the repository's, and reaches no remote."""

import contextlib
import os
import signal
import subprocess
from collections.abc import Iterable, Mapping
from contextvars import ContextVar
from pathlib import Path

from etabli.protocol.refusals import Refusal

_SECONDS = 50
# A repository's own settings could name a program to run, as its file system monitor or as a hook.
_SETTINGS = ("core.fsmonitor=false", "core.hooksPath=/dev/null", "core.quotePath=false")
_VARIABLES = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_LITERAL_PATHSPECS": "1",
    "LC_ALL": "C",
}
# A partial clone would fetch whatever a command finds missing, through a program of its own choice.
_OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"}
# A service inherits these if a git hook or alias started it. They would point our git at that repository, and
# not at the run's.
REPOSITORY_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")


class GitError(Exception):
    pass


class Cancellation:
    """Lets another thread cancel a call: it kills the git that the call waits for, and any later one."""

    def __init__(self) -> None:
        self.is_requested = False
        self.process: subprocess.Popen[bytes] | None = None

    def request(self) -> None:
        self.is_requested = True
        if self.process:
            _kill(self.process)


current_cancellation: ContextVar[Cancellation] = ContextVar("current_cancellation")


def check_not_cancelled() -> None:
    """Raises if the call was cancelled. Long work that starts no git calls this from time to time."""
    if current_cancellation.get(Cancellation()).is_requested:
        raise Refusal("cancelled")


def _kill(process: subprocess.Popen[bytes]) -> None:
    """Ends git with the filters that it started, which share its process group."""
    if process.returncode is None:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)


def as_variables(settings: Mapping[str, str], environment: Mapping[str, str]) -> dict[str, str]:
    """The variables that give git these settings, after any that the environment gives it already.

    Unlike `-c`, they can spell a name that holds an equals sign.
    """
    first = int(count) if (count := environment.get("GIT_CONFIG_COUNT", "")).isdecimal() else 0
    variables = {"GIT_CONFIG_COUNT": str(first + len(settings))}
    for number, (key, value) in enumerate(settings.items(), first):
        variables |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    return variables


def _environment(settings: Mapping[str, str], may_fetch: bool) -> dict[str, str]:
    env = {name: value for name, value in os.environ.items() if name not in REPOSITORY_VARIABLES}
    return env | as_variables(settings, env) | _VARIABLES | ({} if may_fetch else _OFFLINE)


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
    """Gives git's output. An exit status that is not among `statuses` raises a `GitError`."""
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
        # The process is noted before the flag is read, so a cancellation that comes in between still kills
        # it.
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


def git_answer(folder: Path, *arguments: str) -> str | None:
    """What git prints, or None if it fails. Many of its commands say no by failing."""
    try:
        return git_line(folder, *arguments)
    except GitError:
        return None


def git_entries(folder: Path, *arguments: str) -> list[str]:
    """For a command that is given `-z`."""
    return split_entries(git(folder, *arguments))


def split_entries(output: bytes) -> list[str]:
    """With `-z`, git ends each entry with a NUL."""
    return os.fsdecode(output).split("\0")[:-1]


def check_ignore(
    folder: Path, paths: Iterable[str], *flags: str, variables: Mapping[str, str] | None = None
) -> set[str]:
    """Those of the paths that git ignores."""
    # This command refuses literal pathspecs. With "./", it does not take a leading colon for magic.
    if not (asked := os.fsencode("".join(f"./{path}\0" for path in paths))):
        return set()
    variables = {**(variables or {}), "GIT_LITERAL_PATHSPECS": "0"}
    command = ("check-ignore", *flags, "-z", "--stdin")
    found = git(folder, *command, stdin=asked, variables=variables, statuses=(0, 1))
    return {path.removeprefix("./") for path in split_entries(found)}
