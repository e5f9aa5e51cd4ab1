"""Decides what is worth a notification, and whether anybody is looking.

A page that shows a run holds its notifications back for a minute after its last use. A request is then told
if it still waits. The end of a turn or of a run is told unless that page was used in the meantime.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import PurePath
from urllib.parse import urlencode

import trio

from etabli.protocol.commands import Look
from etabli.protocol.events import Notification
from etabli.protocol.limits import LOOK_SECONDS
from etabli.protocol.private.pipe import Summary
from etabli.protocol.replies.devices import Occasion
from etabli.protocol.state import Run

# The CLI often follows a turn with one of its own, as when a subagent ends.
# And a page that reloads comes back.
_SETTLING_SECONDS = 1


@dataclass
class _Followed:
    summary: Summary
    told: set[str] = field(default_factory=set)
    has_worked: bool = False
    # An end that is still to be told, and from when.
    end: Notification | None = None
    due_at: float = -math.inf


def _notification(occasion: Occasion, run: Run, text: str, request: str | None = None) -> Notification:
    query = {"run": run.run, "session": run.session, "request": request}
    address = f"?{urlencode({key: value for key, value in query.items() if value})}"
    return Notification(occasion, run.run, request, address, PurePath(run.cwd).name, text)


def _shows(look: Look, run: str) -> bool:
    return look.inbox or look.run == run


class Notifier:
    def __init__(self, send: Callable[[Notification], None]) -> None:
        self._send = send
        self._runs: dict[str, _Followed] = {}
        self._looks: dict[object, tuple[Look, float]] = {}
        self._pause = trio.CancelScope()

    def look(self, client: object, look: Look | None) -> None:
        """None is a connection that has gone, which is no sign of anybody."""
        now = trio.current_time()
        before, _ = self._looks.pop(client, (Look(), now))
        if look:
            self._looks[client] = look, now + LOOK_SECONDS
            for run, followed in self._runs.items():
                if _shows(before, run) or _shows(look, run):
                    followed.end = None
        self._pause.deadline = min(self._pause.deadline, now + _SETTLING_SECONDS)

    def observe(self, summary: Summary) -> None:
        run, outcome = summary.run, summary.last_turn
        followed = self._runs.setdefault(run.run, _Followed(summary))
        followed.summary, followed.told = summary, followed.told & set(run.asking)
        if run.ending and run.state == "failed":
            followed.end = _notification("failed", run, run.ending.cause)
        elif run.state != "ready" or run.stopping:
            followed.has_worked |= run.state == "working"
            followed.end = None
        elif followed.has_worked:
            followed.has_worked, followed.due_at = False, trio.current_time() + _SETTLING_SECONDS
            if outcome and outcome.result != "interrupted":
                followed.end = _notification(
                    "finished" if outcome.result == "done" else "failed", run, run.title
                )
        self._pause.cancel()

    async def serve(self) -> None:
        while True:
            now = trio.current_time()
            for run, followed in list(self._runs.items()):
                if not any(end > now and _shows(look, run) for look, end in self._looks.values()):
                    self._tell(followed, now)
                if followed.summary.run.ending and followed.end is None:
                    del self._runs[run]
            times = [
                *(each.due_at for each in self._runs.values()),
                *(end for _, end in self._looks.values()),
            ]
            with trio.move_on_at(min((at for at in times if at > now), default=math.inf)) as self._pause:
                await trio.sleep_forever()

    def _tell(self, followed: _Followed, now: float) -> None:
        summary, run = followed.summary, followed.summary.run
        untold = [request for request in run.asking if request not in followed.told]
        if untold and not run.stopping:
            followed.told.update(untold)
            self._send(_notification("waiting", run, summary.briefs.get(untold[0], ""), untold[0]))
        if followed.end and followed.due_at <= now:
            self._send(followed.end)
            followed.end = None
