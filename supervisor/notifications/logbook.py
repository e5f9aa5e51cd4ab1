"""The latest notifications, numbered, so that a hub gets each once even if its link was down."""

import contextlib
import time
from pathlib import Path

import msgspec
import trio

from etabli.protocol.events import Notification
from etabli.protocol.limits import LOGGED_NOTIFICATIONS
from etabli.protocol.private.disk import Slate
from etabli.protocol.replies.devices import LoggedNotification, NotificationLog
from etabli.supervisor.notifications.message import BODY_CHARS
from etabli.supervisor.setup.private_files import Versioned


class _Stored(Versioned):
    last: int = 0
    notifications: tuple[LoggedNotification, ...] = ()


class Logbook:
    """Keeps nothing until a hub has asked once. The file is never synced, since losing it only drops a
    notification."""

    def __init__(self, state: Path) -> None:
        self._slate = Slate(state / "notifications")
        self._stored: _Stored | None = None
        self._added = trio.Event()
        with contextlib.suppress(ValueError):
            self._stored = msgspec.json.decode(self._slate.read() or b"", type=_Stored)

    def add(self, told: Notification) -> None:
        if self._stored is None:
            return
        number, text = self._stored.last + 1, told.text[:BODY_CHARS]
        entry = LoggedNotification(
            number, told.occasion, told.run, told.request, told.schedule, told.folder, text
        )
        self._keep(number, (*self._stored.notifications, entry)[-LOGGED_NOTIFICATIONS:])
        self._added.set()
        self._added = trio.Event()

    async def read(self, after: int | None) -> NotificationLog:
        # A new logbook numbers from the clock. If an earlier one was lost, the numbers are still above any
        # that a hub has seen.
        stored = self._stored or self._keep(int(time.time() * 1000), ())
        if after == stored.last:
            await self._added.wait()
            return await self.read(after)
        news = [each for each in stored.notifications if after is not None and each.number > after]
        return NotificationLog(stored.last, news)

    def _keep(self, last: int, notifications: tuple[LoggedNotification, ...]) -> _Stored:
        self._stored = _Stored(last=last, notifications=notifications)
        with contextlib.suppress(OSError):
            self._slate.write(msgspec.json.encode(self._stored))
        return self._stored
