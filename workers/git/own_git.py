"""The person's own git, with their hooks, filters, identity and signing. Each way to fail gets a sentence."""

import re
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path

import msgspec

from etabli.protocol.refusals import Refusal
from etabli.protocol.text import without_colours
from etabli.workers.git.console import Console

_HOOK_LINES = 3


class _Traced(msgspec.Struct):
    """A line of git's trace2 events."""

    event: str
    # The id of the git process. It holds a slash if another git started that process.
    sid: str
    child_id: int = -1
    hook_name: str = ""
    code: int = 0


def own_git(
    console: Console,
    folder: Path,
    *arguments: str,
    variables: Mapping[str, str] | None = None,
    may_stop: Callable[[], bool] = lambda: True,
    stdin: bytes = b"",
) -> str:
    """Gives the end of git's output, or raises a `Refusal`. The caller holds the `write_lock`."""
    # Git's words do not tell a hook's failure from its own. Its trace does.
    with tempfile.NamedTemporaryFile(prefix="etabli-trace-") as trace:
        traced = {**(variables or {}), "GIT_TRACE2_EVENT": trace.name}
        status, said = console.run(folder, ["git", *arguments], traced, may_stop, stdin)
        if status:
            hook = _failed_hook(trace.read())
            last_words = (line[:200] for line in without_colours(said).strip().splitlines()[-_HOOK_LINES:])
            raise Refusal("hook_failed", hook, last_words) if hook else _explained(said)
    return said


def _failed_hook(trace: bytes) -> str | None:
    hooks: dict[int, str] = {}
    for line in trace.splitlines():
        try:
            traced = msgspec.json.decode(line, type=_Traced)
        except ValueError:
            continue
        if "/" in traced.sid:
            continue
        if traced.hook_name:
            hooks[traced.child_id] = traced.hook_name
        elif traced.event == "child_exit" and traced.code and traced.child_id in hooks:
            return hooks[traced.child_id]
    return None


def locked_by_another(lock: object) -> Refusal:
    return Refusal("job_failed", f"another git holds {lock}; try again, or delete that file if no git runs")


def _explained(said: str) -> Refusal:
    if lock := re.search(r"Unable to create '(.+\.lock)': File exists", said):
        return locked_by_another(lock[1])
    if re.search(r"would be overwritten by|would lose untracked files", said):
        names = (line[1:] for line in said.splitlines() if line.startswith("\t"))
        return Refusal("in_the_way", "these files would be overwritten", names)
    if re.search(r"failed to sign|failed to write commit object", said):
        return Refusal(
            "job_failed", "git could not sign; if the key has a passphrase, unlock it in a terminal first"
        )
    if re.search(r"Please tell me who you are|no (email|name) was given|empty ident name", said):
        return Refusal("job_failed", "git does not know who you are; set user.name and user.email")
    if re.search(r"\[rejected\].*\((fetch first|non-fast-forward)\)", said):
        return Refusal("push_rejected", "the remote branch has commits that this one lacks")
    if declined := re.search(r"\[remote rejected\].*\((.+)\)", said):
        return Refusal("push_rejected", f"the remote said “{declined[1]}”")
    if re.search(r"terminal prompts disabled|Authentication failed|Permission denied \(|Host key ver", said):
        return Refusal(
            "job_failed", "git could not sign in to the remote without asking; push once from a terminal"
        )
    lines = said.strip().splitlines() or ["git failed"]
    complaint = next((line for line in lines if line.startswith(("fatal: ", "error: "))), lines[-1])
    return Refusal("job_failed", complaint.removeprefix("fatal: ").removeprefix("error: "))
