"""Finds faults that the CLI would pass over in silence: a gap in a transcript, and invalid settings."""

import contextlib
from typing import Any

from etabli.protocol.private.run_folder import Launch
from etabli.protocol.refusals import Refusal
from etabli.protocol.state import Alert
from etabli.workers.drivers.claude.files import find_transcript, member
from etabli.workers.drivers.claude.registry import writer_of
from etabli.workers.drivers.claude.transcript.gaps import close_gaps


def restore_memory(launch: Launch) -> Alert | None:
    """Closes the gaps of the session to resume. A fork's source is left alone if a CLI has it open."""
    with contextlib.suppress(Refusal):
        if session := launch.resume:
            may_write = not (launch.fork and writer_of(session))
            if not close_gaps(find_transcript(session), may_write=may_write):
                return Alert("forgotten", "")
    return None


def settings_alert(answer: Any) -> Alert | None:
    """Names the settings that the CLI has ignored, from its answer to `get_settings`."""
    keys: dict[str, list[str]] = {}
    for error in member(answer, "errors") or ():
        if file := member(error, "file"):
            keys.setdefault(str(file), []).append(str(member(error, "path") or "JSON"))
    named = ", ".join(f"{file} ({', '.join(each)})" for file, each in keys.items())
    return Alert("settings_ignored", named) if named else None
