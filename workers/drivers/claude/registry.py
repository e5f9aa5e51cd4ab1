"""The CLI's registry of running sessions: one file for each process, left behind if it is killed."""

import contextlib
import os
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.diagnostics import Registered
from etabli.workers.drivers.claude.files import entries, find_transcript, read_object
from etabli.workers.drivers.claude.footprint import registry_in
from etabli.workers.drivers.claude.transcript.session import Session

# A process is created before it writes its entry. The slack is for clocks that were since adjusted.
_START_SLACK_SECONDS = 5
_KNOWN_FIELDS = {
    *("pid", "pidDomain", "procStart", "startedAt", "updatedAt", "version", "kind", "entrypoint"),
    *("sessionId", "cwd", "name", "nameSource", "nameSince", "status", "statusUpdatedAt", "waitingFor"),
    *("peerProtocol", "peerFeatures", "messagingSocketPath", "asksForConvertedSkills", "promptedAt"),
}
# A container's processes cannot be seen from here, so their entries count as alive for this long.
_FOREIGN_SECONDS = 24 * 3600
_MAX_PID = 2**31 - 1


class Registration(NamedTuple):
    file: Path
    pid: int
    fields: dict[str, Any]

    @property
    def is_ghost(self) -> bool:
        """Whether the process that wrote this entry is gone."""
        if _is_foreign(self.text("pidDomain") or ""):
            updated, oldest = self.fields.get("updatedAt"), (time.time() - _FOREIGN_SECONDS) * 1000
            return not isinstance(updated, int | float) or updated < oldest
        return not _is_alive(self.pid, self.fields)

    def text(self, key: str) -> str | None:
        return value if isinstance(value := self.fields.get(key), str) else None


def _read_all() -> Iterator[Registration | None]:
    """Yields each entry, and None for a file that is not a valid one."""
    for file in map(Path, entries(registry_in(os.environ))):
        if file.name.endswith(".json"):
            fields = read_object(file) or {}
            pid = fields.get("pid")
            yield Registration(file, pid, fields) if isinstance(pid, int) and 0 < pid <= _MAX_PID else None


def registrations() -> Iterator[Registration]:
    return filter(None, _read_all())


def registry_flaws() -> tuple[int, list[str]]:
    """How many files cannot be read, and the fields that are not known."""
    found = list(_read_all())
    return found.count(None), sorted({key for each in found if each for key in each.fields} - _KNOWN_FIELDS)


def writer_of(session: str, besides: int | None = None) -> int | None:
    """The pid of a living CLI that has the session open."""
    writers = (each for each in registrations() if each.text("sessionId") == session and each.pid != besides)
    return next((each.pid for each in writers if not each.is_ghost), None)


def check_unused(worktree: Path) -> None:
    """Refuses the removal of a worktree in which a Claude Code is running."""
    for each in registrations():
        if Path(each.text("cwd") or "/").is_relative_to(worktree) and not each.is_ghost:
            raise Refusal("worktree_kept", f"Claude Code (pid {each.pid}) is at work in it")


def remove_ghost(pid: int) -> None:
    for each in registrations():
        if each.pid != pid:
            continue
        if not each.is_ghost:
            raise Refusal("not_removed", f"its process, {pid}, is alive")
        try:
            for file in (*each.file.parent.glob(f"{pid}.*.key"), each.file):
                file.unlink(missing_ok=True)
        except OSError as error:
            raise Refusal("not_removed", error.strerror) from error


def _is_foreign(domain: str) -> bool:
    """Whether the entry was written in another pid namespace, such as a container's."""
    try:
        return "pid:[" in domain and not domain.endswith(str(Path("/proc/self/ns/pid").readlink()))
    except OSError:
        return True  # The entry comes from Linux, and this system is another.


def _is_alive(pid: int, entry: dict[str, Any]) -> bool:
    """Compares start times, since a dead CLI's pid may have been given to another process."""
    try:
        process = psutil.Process(pid)
        if process.status() == psutil.STATUS_ZOMBIE:
            return False
        stat = Path(f"/proc/{pid}/stat")
        if str(entry.get("procStart")).isdigit() and stat.exists():
            start_ticks = stat.read_bytes().rpartition(b")")[2].split()[19]
            return int(start_ticks) == int(entry["procStart"])
        started_at = entry.get("startedAt")
        if not isinstance(started_at, int | float):
            return True
        return process.create_time() <= started_at / 1000 + _START_SLACK_SECONDS
    except (psutil.Error, OSError, ValueError):
        return False


def _describe(entry: Registration) -> Registered:
    session, title = entry.text("sessionId"), None
    with contextlib.suppress(Refusal), Session.open(find_transcript(session or "")) as transcript:
        title = transcript.title()
    since = entry.fields.get("statusUpdatedAt") or entry.fields.get("startedAt")
    return Registered(
        pid=entry.pid,
        ghost=entry.is_ghost,
        session=session,
        cwd=entry.text("cwd"),
        title=title or "",
        has_transcript=title is not None,
        status=entry.text("status"),
        waiting_for=entry.text("waitingFor"),
        entrypoint=entry.text("entrypoint"),
        since=since / 1000 if isinstance(since, int | float) and 0 < since < 2**53 else None,
    )


def registered() -> list[Registered]:
    """Describes every entry, with the sessions that wait for a person first."""
    return sorted(map(_describe, registrations()), key=lambda each: (each.status != "waiting", each.pid))
