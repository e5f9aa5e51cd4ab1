"""Finds what would keep a run from opening, while the run that it is to replace still lives."""

import contextlib
import shutil
import time

import psutil

from etabli.protocol.private.run_folder import Launch, Rehearsal
from etabli.protocol.refusals import Refusal
from etabli.workers.drivers.claude.files import find_cli, find_transcript
from etabli.workers.drivers.claude.registry import registrations
from etabli.workers.drivers.claude.transcript.reader import open_transcript

# The transcript runs a little behind the CLI's output.
_TRANSCRIPT_SECONDS = 2


def rehearse(rehearsal: Rehearsal, launch: Launch) -> None:
    cli = find_cli(launch.cli_path) or "claude"
    if not shutil.which(cli):
        raise Refusal("worker_not_started", f"Claude Code cannot be run from {cli}")
    if launch.resume and not launch.fork:
        _check_no_other_writer(launch.resume, rehearsal.worker_pid)
    if launch.resume and rehearsal.needs_transcript:
        _await_transcript(launch.resume)
    if launch.resume and launch.before:
        transcript = find_transcript(launch.resume)
        with contextlib.suppress(OSError):
            if shutil.disk_usage(transcript).free < transcript.stat().st_size:
                raise Refusal("not_rewound", f"the disk of {transcript} has no room for a copy")


def _check_no_other_writer(session: str, worker: int | None) -> None:
    for writer in registrations():
        if writer.text("sessionId") == session and not writer.is_ghost and not _descends(writer.pid, worker):
            raise Refusal("session_elsewhere", writer.pid)


def _descends(pid: int, ancestor: int | None) -> bool:
    with contextlib.suppress(psutil.Error):
        return any(parent.pid == ancestor for parent in psutil.Process(pid).parents())
    return False


def _await_transcript(session: str) -> None:
    deadline = time.monotonic() + _TRANSCRIPT_SECONDS
    while time.monotonic() < deadline:
        with contextlib.suppress(Refusal):
            return _check_transcript(session)
        time.sleep(0.05)
    return _check_transcript(session)


def _check_transcript(session: str) -> None:
    with open_transcript(find_transcript(session)) as transcript:
        was_rewound = (row.marks_rewind for row in transcript.rows_holding('"rewound"'))
        if not transcript.window().thread and not any(was_rewound):
            raise Refusal("unknown_session", session)
