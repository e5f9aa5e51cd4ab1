"""Sends a notification to open tabs, by Web Push, and to the user's command. None waits for another."""

import contextlib
import os
import signal
import subprocess
from collections.abc import Awaitable, Callable, Mapping

import msgspec
import structlog
import trio

from etabli.protocol.events import Notification
from etabli.protocol.limits import NOTIFICATION_SECONDS, UNSENT_NOTIFICATIONS
from etabli.protocol.refusals import Refusal
from etabli.supervisor.notifications.logbook import Logbook
from etabli.supervisor.notifications.message import message
from etabli.supervisor.notifications.push import Push
from etabli.supervisor.setup.settings import Settings

log = structlog.get_logger()

_TEST = Notification("test", None, None, "", "", "")
_AT_ONCE = 4


class Delivery:
    def __init__(
        self,
        push: Push,
        logbook: Logbook,
        settings: Settings,
        url: str,
        variables: Mapping[str, str],
        nursery: trio.Nursery,
    ) -> None:
        self.push = push
        self.logbook = logbook
        self.tabs: set[Callable[[bytes], None]] = set()
        self._settings = settings
        self._url = url
        self._variables = variables
        self._nursery = nursery
        self._pushing, self._commanding = trio.CapacityLimiter(_AT_ONCE), trio.CapacityLimiter(_AT_ONCE)

    def send(self, notification: Notification) -> None:
        self.logbook.add(notification)
        self.pass_on(notification)

    def pass_on(self, notification: Notification) -> None:
        """Delivers without writing to the logbook. Another machine's notification comes this way, so that a
        hub of this service is not told of it."""
        encoded = msgspec.json.encode(notification)
        for tab in self.tabs:
            tab(encoded)
        if self.push.subscriptions():
            self._nursery.start_soon(_deliver, notification, self.push.send, self._pushing)
        if self._settings.notify_command:
            self._nursery.start_soon(_deliver, notification, self._run_command, self._commanding)

    async def test(self, endpoint: str | None) -> None:
        async with self._pushing if endpoint else self._commanding:
            await (self.push.send(_TEST, only=endpoint) if endpoint else self._run_command(_TEST))

    async def _run_command(self, notification: Notification) -> None:
        command = self._settings.notify_command
        if not command:
            raise Refusal("not_notified", "config.toml has no notify_command")
        content = message(notification, {}, details=self._settings.notify_details)
        try:
            with trio.fail_after(NOTIFICATION_SECONDS):
                await trio.run_process(
                    command,
                    stdin=msgspec.json.encode(content | {"url": self._url + notification.address}) + b"\n",
                    stdout=subprocess.DEVNULL,
                    env=self._variables,
                    start_new_session=True,
                    deliver_cancel=_kill_group,
                )
        except trio.TooSlowError as error:
            raise Refusal("not_notified", f"{command[0]} took over {NOTIFICATION_SECONDS} s") from error
        except subprocess.CalledProcessError as error:
            raise Refusal("not_notified", f"{command[0]} exited with code {error.returncode}") from error
        except OSError as error:
            raise Refusal("not_notified", f"{command[0]} cannot be run ({error.strerror})") from error


async def _deliver(
    notification: Notification, send: Callable[[Notification], Awaitable[None]], places: trio.CapacityLimiter
) -> None:
    try:
        if places.statistics().tasks_waiting >= UNSENT_NOTIFICATIONS:
            raise Refusal("not_notified", f"{UNSENT_NOTIFICATIONS} others are waiting")
        async with places:
            await send(notification)
    except Refusal as refusal:
        log.warning("notification not sent", cause=refusal.problem.subject)


async def _kill_group(process: trio.Process) -> None:
    with contextlib.suppress(OSError):
        os.killpg(process.pid, signal.SIGKILL)
