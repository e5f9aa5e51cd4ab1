"""Web Push: the service's key, and the subscriptions of the browsers that opted in."""

import contextlib
import subprocess
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import msgspec
import trio

from etabli.protocol.commands import Subscribe
from etabli.protocol.events import Notification
from etabli.protocol.limits import DEVICES, NOTIFICATION_SECONDS
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.devices import Occasion
from etabli.supervisor.notifications.message import message
from etabli.supervisor.processes.environment import python_command
from etabli.supervisor.setup.address import is_loopback
from etabli.supervisor.setup.private_files import StoredFile, Versioned

_EXPIRED = (404, 410)


class _Subscription(msgspec.Struct, frozen=True):
    # The secret or the device that subscribed. The subscription ends when that is revoked.
    holder: str
    endpoint: str
    keys: dict[str, str]
    details: bool
    titles: dict[Occasion, str]


class _Stored(Versioned):
    private_key: str = ""
    public_key: str = ""
    # Endpoints that their push service has dropped, which a browser can go on offering.
    expired: tuple[str, ...] = ()
    subscriptions: list[_Subscription] = msgspec.field(default_factory=list)


class Push:
    def __init__(self, state: Path, holders: Callable[[], set[str]], variables: Mapping[str, str]) -> None:
        self._file = StoredFile(state / "push.json", _Stored, "turns Web Push off on every device")
        self._holders = holders
        self._variables = variables
        self._making_key = trio.Lock()

    def subscriptions(self) -> list[_Subscription]:
        holders = self._holders()
        return [each for each in self._file.content.subscriptions if each.holder in holders]

    def reaches(self, holder: str) -> bool:
        return any(each.holder == holder for each in self.subscriptions())

    async def public_key(self) -> str:
        async with self._making_key:
            if not self._file.content.private_key:
                self._file.update(**await self._ask_sender("key", None))
        return self._file.content.public_key

    def subscribe(self, command: Subscribe, holder: str) -> bool:
        """Returns false if the endpoint has expired."""
        if command.endpoint in self._file.content.expired:
            return False
        if not _is_endpoint(command.endpoint):
            raise Refusal("bad_message", "a push endpoint must be an https address")
        others = self._all_but(command.endpoint)
        if len(others) >= DEVICES:
            raise Refusal("limit", f"{DEVICES} browsers can be notified at most")
        keys = {"p256dh": command.p256dh, "auth": command.auth}
        new = _Subscription(holder, command.endpoint, keys, command.details, command.titles)
        if new not in self._file.content.subscriptions:
            self._file.update(subscriptions=[*others, new])
        return True

    def unsubscribe(self, endpoint: str) -> None:
        self._file.update(subscriptions=self._all_but(endpoint))

    async def send(self, notification: Notification, only: str | None = None) -> None:
        await self.public_key()
        chosen = [each for each in self.subscriptions() if only in (None, each.endpoint)]
        if only and not chosen:
            raise Refusal("not_notified", "this browser is not subscribed")
        address = {"address": notification.address}
        messages = [
            (each, message(notification, each.titles, details=each.details) | address) for each in chosen
        ]
        job = {"key": self._file.content.private_key, "messages": messages}
        faults = []
        for subscription, outcome in zip(chosen, await self._ask_sender("send", job), strict=True):
            if outcome in _EXPIRED:
                with contextlib.suppress(Refusal):
                    expired = (*self._file.content.expired, subscription.endpoint)[-DEVICES:]
                    self._file.update(subscriptions=self._all_but(subscription.endpoint), expired=expired)
                outcome = "the subscription has expired"
            if outcome:
                # Only the host: the rest of an endpoint is a secret.
                cause = f"HTTP {outcome}" if isinstance(outcome, int) else outcome
                faults.append(f"{urlsplit(subscription.endpoint).hostname}: {cause}")
        if faults:
            raise Refusal("not_notified", "; ".join(faults))

    def _all_but(self, endpoint: str) -> list[_Subscription]:
        return [each for each in self.subscriptions() if each.endpoint != endpoint]

    async def _ask_sender(self, action: str, job: object) -> Any:
        try:
            with trio.fail_after(NOTIFICATION_SECONDS):
                done = await trio.run_process(
                    [*python_command("etabli.supervisor.notifications.sender"), action],
                    stdin=msgspec.json.encode(job),
                    capture_stdout=True,
                    env=self._variables,
                    cwd="/",
                )
        except (OSError, subprocess.CalledProcessError, trio.TooSlowError) as error:
            raise Refusal("not_notified", "the process that sends them did not answer") from error
        return msgspec.json.decode(done.stdout)


def _is_endpoint(endpoint: str) -> bool:
    try:
        parts = urlsplit(endpoint)
    except ValueError:
        return False
    host = parts.hostname or ""
    return bool(host) and (parts.scheme == "https" or (parts.scheme == "http" and is_loopback(host)))
