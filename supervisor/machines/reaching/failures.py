"""Why ssh ended before Établi had answered, as a refusal with its own remedy."""

import re
import subprocess
from collections.abc import Mapping

import trio

from etabli.protocol.refusals import Refusal, RefusalCode
from etabli.protocol.text import without_colours
from etabli.supervisor.machines.reaching.children import owning, start_ssh
from etabli.supervisor.machines.reaching.ssh import (
    CONNECT_SECONDS,
    FOUND,
    NO_PYTHON,
    NOT_FOUND,
    Target,
    ssh_command,
)

# What `etabli connect` prints when it does not start a service that a person has stopped.
STOPPED = "The service was stopped; `--start` starts it again."
_QUOTED_CHARS = 300
_SSH_ITSELF = 255
_DISK_FULL = re.compile("No space left on device|Disk quota exceeded|The disk is full")
_BAD_CONFIG = re.compile(r"Can't open user config file.*|.* line \d+: .*|Bad owner or permissions on .*")

# OpenSSH translates none of its messages. The first that fits is the cause.
_BY_MESSAGE: tuple[tuple[RefusalCode, str], ...] = (
    (
        "host_key_changed",
        "REMOTE HOST IDENTIFICATION HAS CHANGED|REVOKED HOST KEY|[Hh]ost key for .* has changed",
    ),
    ("host_key_unknown", "Host key verification failed"),
    ("key_locked", "agent refused operation"),
    ("key_refused", r"Permission denied \(|Too many authentication failures"),
    ("host_unknown", "Could not resolve hostname"),
    (
        "host_silent",
        "timed out|Connection refused|No route to host|is unreachable|Host is down|not responding",
    ),
)


async def why_ended(target: Target, status: int | None, stderr: str, variables: Mapping[str, str]) -> Refusal:
    """`status` is None if ssh was still running when the caller gave up."""
    refusal = explain(target, status, stderr)
    if refusal.problem.code == "key_refused" and await _has_locked_key(target, variables):
        return Refusal("key_locked", target.destination)
    return refusal


def explain(target: Target, status: int | None, stderr: str) -> Refusal:
    lines = [line.strip() for line in without_colours(stderr).splitlines() if line.strip()]
    if FOUND in lines:
        return _of_program(target, status, lines[lines.index(FOUND) + 1 :])
    if NOT_FOUND in lines:
        if target.program:
            return Refusal("program_missing", target.program)
        return Refusal("not_installed", target.destination)
    if NO_PYTHON in lines:
        return Refusal("no_python", target.destination)
    if status not in (None, _SSH_ITSELF):
        return Refusal("shell_stuck", target.destination)
    if bad_line := _BAD_CONFIG.search(stderr):
        return Refusal("ssh_config_bad", quoted(bad_line[0]))
    for code, pattern in _BY_MESSAGE:
        if re.search(pattern, stderr):
            return Refusal(code, target.destination)
    if status is None:
        # For a silent host, ssh would have given up before us. So the login worked, and the shell hangs.
        return Refusal("shell_stuck", target.destination)
    if not lines or re.search("Connection (closed|reset)|Broken pipe", lines[-1]):
        return Refusal("host_silent", target.destination)
    return Refusal("ssh_failed", quoted(lines[-1]))


def _of_program(target: Target, status: int | None, lines: list[str]) -> Refusal:
    said = "\n".join(lines)
    if "invalid choice: 'connect'" in said:
        return Refusal("machine_too_old", target.destination)
    if STOPPED in said:
        return Refusal("machine_stopped", target.destination)
    if _DISK_FULL.search(said):
        return Refusal("machine_disk_full", target.destination)
    if status == _SSH_ITSELF:
        return Refusal("host_silent", target.destination)
    if status is None:
        return Refusal("machine_not_started", "it did not answer in time")
    if not lines:
        return Refusal("machine_not_started", f"it ended with status {status}")
    return Refusal("machine_not_started", quoted(lines[-1].removeprefix("etabli: ")))


def quoted(line: str) -> str:
    """Cleans a line from another program, so that it can end a sentence of ours."""
    return "".join(each for each in line[:_QUOTED_CHARS] if each.isprintable()).strip().removesuffix(".")


async def _has_locked_key(target: Target, variables: Mapping[str, str]) -> bool:
    """Whether the host would accept a key that needs a passphrase. ssh silently skips such a key, and only
    its debug log shows that the host wanted it."""
    process = await start_ssh(ssh_command(target, "true", log_level="DEBUG1"), variables, subprocess.DEVNULL)
    async with owning(process) as stderr:
        with trio.move_on_after(CONNECT_SECONDS):
            await process.wait()
        log = await stderr.last_words()
    return "Server accepts key" in log and "partial success" not in log
