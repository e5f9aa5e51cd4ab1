"""Decides what is worth a notification, and whether anybody is looking.

A page that shows a run holds its notifications back for a minute after its last use. A request that still
waits is then notified. So is the end of a turn or of a run, unless that page was used in the meantime.
Each is notified once, however often the service restarts. So is each reminder of a request that waits on.
"""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import trio

from etabli.protocol.commands import Look
from etabli.protocol.events import Notification
from etabli.protocol.limits import LIMIT_TRIES, LOOK_SECONDS
from etabli.protocol.private.pipe import Summary, first_id
from etabli.protocol.replies.devices import Occasion
from etabli.protocol.run import Run
from etabli.supervisor.notifications.message import about_run
from etabli.supervisor.notifications.progress import Progress, ProgressFile

# How long the end of a turn waits to be notified. The CLI often starts another turn at once, as when a
# subagent ends. The wait also lets a page that is reloading come back.
_SETTLING_SECONDS = 1
# After a restart, open pages get this long to say again what they show.
_REJOINING_SECONDS = 3
# Between the notification of a request and each reminder. The last one repeats.
_REMINDER_SECONDS = (600, 3600, 4 * 3600, 12 * 3600)


@dataclass
class _FollowedRun:
    progress: Progress
    # Whether `progress` comes from the last supervisor.
    is_restored: bool = False
    # None until a restored run is heard from.
    summary: Summary | None = None
    held_until: float = -math.inf
    end_due_at: float = -math.inf
    # Another run waits for a place while this one waits for an answer.
    blocks: bool = False

    @property
    def reminder_at(self) -> float:
        """When the next reminder is due. It is on the wall clock, since it must hold across restarts."""
        progress = self.progress
        pause = _REMINDER_SECONDS[min(progress.reminders, len(_REMINDER_SECONDS) - 1)]
        return progress.told_at + pause if progress.told else math.inf

    @property
    def is_over(self) -> bool:
        return bool(self.summary and self.summary.run.ending)


def _limit_notification(run: Run, progress: Progress) -> Notification | None:
    """The notification for a cap or a usage limit, if it is news. It is not if the run has spent nothing
    since its cap was last notified, nor if a retry has failed and another is planned."""
    if run.outcome == "over_budget":
        return None if run.spent == progress.spent_at_cap else about_run("over_budget", run, run.title)
    if run.limit_tries and run.continues_at:
        return None
    return about_run("gave_up" if run.limit_tries >= LIMIT_TRIES else "limited", run, run.title)


def _shows(look: Look, run: str) -> bool:
    return look.inbox or look.run == run


class Notifier:
    def __init__(
        self, send: Callable[[Notification], None], state: Path, clock: Callable[[], float] = time.time
    ) -> None:
        self._send = send
        self._clock = clock
        self._file = ProgressFile(state)
        self._followed = {
            run: _FollowedRun(progress, is_restored=True, held_until=trio.current_time() + _REJOINING_SECONDS)
            for run, progress in self._file.load().items()
        }
        for followed in self._followed.values():
            # The first release noted no time.
            followed.progress.told_at = followed.progress.told_at or clock()
        self._looks: dict[object, tuple[Look, float]] = {}
        self._pause = trio.CancelScope()

    def look(self, client: object, look: Look | None) -> None:
        """`look` is None when the connection has closed, which does not count as a use of the page."""
        now = trio.current_time()
        before, _ = self._looks.pop(client, (Look(), now))
        if look:
            self._looks[client] = look, now + LOOK_SECONDS
            for run, followed in self._followed.items():
                if _shows(before, run) or _shows(look, run):
                    followed.progress.end = None
            self._save()
        self._pause.deadline = min(self._pause.deadline, now + _SETTLING_SECONDS)

    def note_wait_for_place(self) -> None:
        """Another run has begun to wait for a place. Each run that holds a place while it waits for an answer
        gets one more notification."""
        for followed in self._followed.values():
            followed.blocks = bool(followed.progress.told) and not followed.progress.is_known_to_block
        self._pause.cancel()

    def observe(self, summary: Summary) -> None:
        run, outcome = summary.run, summary.last_turn
        followed = self._followed.setdefault(run.run, _FollowedRun(Progress()))
        progress = followed.progress
        # An adopted run is first known by its record, which can be older than the saved progress.
        if summary.seq < progress.seq and not run.ending:
            return
        followed.summary, progress.seq = summary, summary.seq
        progress.told &= set(map(first_id, run.asking))
        # After a power cut every run has failed and is asleep. Notify only those that were at work.
        if run.ending and run.state == "failed" and (not run.asleep or run.outcome == "interrupted"):
            progress.end = about_run("failed", run, run.ending.cause)
        elif run.outcome in ("limited", "over_budget"):
            # This comes before the test for sleep: a limit is notified even if the run falls asleep at once.
            if progress.has_worked:
                progress.has_worked, followed.end_due_at = False, trio.current_time() + _SETTLING_SECONDS
                progress.end = _limit_notification(run, progress)
        elif run.is_listed and (run.asleep or (run.stopping and run.state == "ready")):
            # Keep the pending notification: a run that finishes is put to sleep at once if another needs its
            # place.
            pass
        elif run.state != "ready" or run.stopping:
            progress.has_worked |= run.state == "working"
            progress.end = None
        elif progress.has_worked:
            progress.has_worked, followed.end_due_at = False, trio.current_time() + _SETTLING_SECONDS
            if run.setup and run.setup.status in ("failed", "not_agreed"):
                progress.end = about_run("failed", run, run.title)
            elif outcome and outcome.result != "interrupted":
                progress.end = about_run("finished" if outcome.result == "done" else "failed", run, run.title)
        self._save()
        self._pause.cancel()

    async def serve(self) -> None:
        """Begins once the runs are adopted."""
        for followed in self._followed.values():
            if not followed.is_restored and not followed.is_over:
                # With no saved progress, its last turn may have ended, and been notified, long ago.
                followed.progress.end = None
        while True:
            now, wall = trio.current_time(), self._clock()
            for run, followed in list(self._followed.items()):
                is_seen = any(end > now and _shows(look, run) for look, end in self._looks.values())
                if not is_seen and followed.held_until <= now:
                    self._notify(followed, now)
                if followed.is_over and followed.progress.end is None:
                    del self._followed[run]
            self._save()
            times = [
                *(at for each in self._followed.values() for at in (each.end_due_at, each.held_until)),
                *(now + each.reminder_at - wall for each in self._followed.values()),
                *(end for _, end in self._looks.values()),
            ]
            with trio.move_on_at(min((at for at in times if at > now), default=math.inf)) as self._pause:
                await trio.sleep_forever()

    def _notify(self, followed: _FollowedRun, now: float) -> None:
        progress, summary = followed.progress, followed.summary
        if summary and not summary.run.stopping:
            new = [each for each in summary.run.asking if first_id(each) not in progress.told]
            if new:
                progress.told |= set(map(first_id, new))
                progress.reminders, progress.is_known_to_block, followed.blocks = 0, False, False
                self._tell_request(progress, summary, new[0])
            elif summary.run.asking and followed.blocks:
                progress.is_known_to_block, followed.blocks = True, False
                self._tell_request(progress, summary, summary.run.asking[0], "blocking")
            elif summary.run.asking and followed.reminder_at <= self._clock():
                progress.reminders += 1
                self._tell_request(progress, summary, summary.run.asking[0], "reminder")
        # Wait while the run is stopping. If it is falling asleep, its end is notified. If a person has
        # stopped it, they need no telling.
        is_unsure = progress.end and progress.end.occasion == "finished" and summary and summary.run.stopping
        if progress.end and followed.end_due_at <= now and not is_unsure:
            self._send(progress.end)
            if summary and progress.end.occasion == "over_budget":
                progress.spent_at_cap = summary.run.spent
            progress.end = None

    def _tell_request(
        self, progress: Progress, summary: Summary, request: str, occasion: Occasion = "waiting"
    ) -> None:
        progress.told_at = self._clock()
        self._send(about_run(occasion, summary.run, summary.briefs.get(request, ""), request))

    def _save(self) -> None:
        self._file.save({run: followed.progress for run, followed in self._followed.items()})
