"""The sessions that some Claude Code has open, or had when it was killed."""

import contextlib

from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.machine import Registered
from etabli.workers.drivers.claude.files import find_transcript
from etabli.workers.drivers.claude.registry import Registration, registrations
from etabli.workers.drivers.claude.transcript import facts
from etabli.workers.drivers.claude.transcript.reader import open_transcript


def _describe(entry: Registration) -> Registered:
    title = None
    with (
        contextlib.suppress(Refusal),
        open_transcript(find_transcript(entry.text("sessionId") or "")) as transcript,
    ):
        title = facts.title(transcript)
    since = entry.fields.get("statusUpdatedAt") or entry.fields.get("startedAt")
    return Registered(
        pid=entry.pid,
        ghost=entry.is_ghost,
        session=entry.text("sessionId"),
        cwd=entry.text("cwd"),
        title=title or "",
        has_transcript=title is not None,
        status=entry.text("status"),
        waiting_for=entry.text("waitingFor"),
        entrypoint=entry.text("entrypoint"),
        since=since / 1000 if isinstance(since, int | float) and 0 < since < 2**53 else None,
    )


def registered() -> list[Registered]:
    """Those that wait for a person first."""
    return sorted(map(_describe, registrations()), key=lambda each: (each.status != "waiting", each.pid))
