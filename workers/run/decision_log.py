"""The record of a session's decisions. It lies in our state folder, and outlasts every run."""

import contextlib
import os
from collections.abc import Iterable
from pathlib import Path

import msgspec

from etabli.protocol.private.disk import open_private, state_folder, sync_path
from etabli.protocol.private.ids import is_plain_id
from etabli.protocol.thread import Decision, Window


class _Line(msgspec.Struct):
    version: int
    decision: Decision


def _file(session: str, state: Path | None = None) -> Path:
    if not is_plain_id(session):
        raise FileNotFoundError(session)
    return (state or state_folder()) / "decisions" / f"{session}.jsonl"


def read_decisions(session: str, state: Path | None = None) -> list[Decision]:
    """Skips a line that a crash has cut."""
    decisions = []
    with contextlib.suppress(OSError), _file(session, state).open("rb") as file:
        for line in file:
            with contextlib.suppress(ValueError):
                decisions.append(msgspec.json.decode(line, type=_Line).decision)
    return decisions


def decisions_in(window: Window, session: str) -> list[Decision]:
    shown = {item.id for item in window.thread} | (set() if window.earlier else {""})
    return [decision for decision in read_decisions(session) if decision.item in shown]


def append_decisions(session: str, decisions: Iterable[Decision]) -> None:
    if lines := b"".join(msgspec.json.encode(_Line(1, each)) + b"\n" for each in decisions):
        path = _file(session)
        path.parent.mkdir(mode=0o700, exist_ok=True)
        with os.fdopen(open_private(path, os.O_RDWR | os.O_APPEND), "a+b") as file:
            is_cut = file.tell() and os.pread(file.fileno(), 1, file.tell() - 1) != b"\n"
            file.write(b"\n" + lines if is_cut else lines)


def sync_decisions(session: str) -> None:
    with contextlib.suppress(OSError):
        for path in (file := _file(session), file.parent, file.parent.parent):
            sync_path(path)
