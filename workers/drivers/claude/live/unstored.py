"""Saves to a Markdown file the prompts and answers that the CLI failed to store.

On a full disk, the CLI silently drops lines of its transcript, and never writes them later.
"""

import contextlib
import os
from pathlib import Path

import trio

from etabli.protocol.private.disk import write_private
from etabli.protocol.private.ids import is_plain_id
from etabli.protocol.private.run_folder import OWNER_VARIABLE
from etabli.protocol.state import Alert
from etabli.protocol.text import well_formed
from etabli.protocol.thread import Item, Notice, Prompt
from etabli.workers.drivers.claude.files import projects_folder
from etabli.workers.drivers.claude.live.following import TranscriptFollower
from etabli.workers.drivers.claude.live.translator import Translator
from etabli.workers.run.live_state import LiveState
from etabli.workers.state.events import AlertRaised, ItemPlaced

# The transcript runs about 0.1 s behind.
_PATIENCE_SECONDS = 3


class UnstoredProse:
    def __init__(self, live: LiveState, translator: Translator, follower: TranscriptFollower) -> None:
        self._live = live
        self._translator = translator
        self._follower = follower
        # The items of each session that we could not write yet: our own disk can be the full one.
        self._unsaved: dict[str, list[Item]] = {}
        self._lost: set[str] = set()

    async def watch(self) -> None:
        state = self._live.state
        if (file := _file_of(state.run.stored_session)) and file.exists():
            self._add_notice(well_formed(str(file)))
        checked = state.last_turn
        while True:
            await self._live.until(lambda: self._unsaved or state.last_turn is not checked)  # noqa: B023
            checked, awaited = state.last_turn, {item.id for item in self._translator.unstored()}
            was_full = _is_full()
            # A thread that is read from the transcript cannot show what was lost, so any full disk warns.
            if self._translator.mirrors_transcript and was_full:
                self._warn(None)
            await trio.sleep(_PATIENCE_SECONDS)
            await self._follower.catch_up()
            await self._keep([item for item in self._dropped(was_full) if item.id in awaited])

    async def close(self) -> None:
        """To be called once the CLI has left in good order, and the end of its transcript has been read."""
        await self._keep(self._dropped(was_full=False))
        if (alert := self._live.state.alert) and alert.code == "not_stored":
            # An ended run shows no alert, so the thread must say it.
            self._add_notice(alert.subject)

    def _dropped(self, was_full: bool) -> list[Item]:
        """The unstored items, if there is a sign of a failure: the CLI can also be told to store nothing."""
        unstored, alert = self._translator.unstored(), self._live.state.alert
        is_known = alert is not None and alert.code == "not_stored"
        return (
            unstored
            if unstored and (was_full or is_known or self._translator.has_gap() or _is_full())
            else []
        )

    def _add_notice(self, file: str) -> None:
        notice = Notice("not-stored", "Part of this conversation was not stored", "not_stored", file)
        self._live.apply(ItemPlaced(notice))

    async def _keep(self, unstored: list[Item]) -> None:
        if new := [item for item in unstored if item.id not in self._lost]:
            self._lost |= {item.id for item in new}
            self._unsaved.setdefault(self._live.state.run.session or "", []).extend(new)
        for session in list(self._unsaved):
            file = _file_of(session)
            if file is None or await trio.to_thread.run_sync(_append, file, self._unsaved[session]):
                del self._unsaved[session]
            self._warn(None if session in self._unsaved else file)

    def _warn(self, file: Path | None) -> None:
        self._live.apply(AlertRaised(Alert("not_stored", well_formed(str(file or "")))))


def _file_of(session: str | None) -> Path | None:
    state = os.environ.get(OWNER_VARIABLE)
    return Path(state, "unstored", f"{session}.md") if state and session and is_plain_id(session) else None


def _append(file: Path, items: list[Item]) -> bool:
    text = "".join(
        f"## {'You' if isinstance(item, Prompt) else 'Claude'}\n\n{item.text}\n\n" for item in items
    )
    try:
        file.parent.mkdir(mode=0o700, exist_ok=True)
        write_private(file, (file.read_bytes() if file.exists() else b"") + text.encode())
    except OSError:
        return False
    return True


def _is_full() -> bool:
    with contextlib.suppress(OSError):
        disk = os.statvfs(projects_folder())
        # Btrfs counts no files at all.
        return disk.f_bavail == 0 or (disk.f_files > 0 and disk.f_favail == 0)
    return False
