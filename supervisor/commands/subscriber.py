"""All that waits to be sent to one client, and the one task that sends it.

Nothing is held back: a patch leaves at once if the writer is free, and is merged with those that
follow if it is not. A client that falls too far behind loses its patches, and gets a new snapshot
when it reads again. So it costs bounded memory and delays nobody.
"""

from collections.abc import Awaitable, Callable

import trio

from etabli.protocol.events import encode_patches, encode_snapshot
from etabli.protocol.limits import UNSENT_PATCH_BYTES, UNSENT_REPLY_BYTES


class Subscription:
    """One run, as one client follows it."""

    def __init__(self, run: str, wake: Callable[[], None], rejoin: Callable[["Subscription"], None]) -> None:
        # A passive one does not keep the run awake.
        self.is_passive = False
        self._run = run
        self._wake = wake
        self._rejoin = rejoin
        self._snapshot: bytes | None = None
        self._base = 0
        self._batches: list[bytes] = []
        self._unsent_bytes = 0
        self._fell_behind = False

    def snapshot(self, seq: int, state: bytes) -> None:
        self._snapshot, self._base = state, seq
        self._batches, self._unsent_bytes, self._fell_behind = [], 0, False
        self._wake()

    def patches(self, batch: bytes) -> None:
        if self._unsent_bytes > UNSENT_PATCH_BYTES:
            self._snapshot, self._batches, self._fell_behind = None, [], True
        else:
            self._batches.append(batch)
            self._unsent_bytes += len(batch)
        self._wake()

    def take(self) -> list[bytes]:
        messages = []
        if self._snapshot is not None:
            messages.append(encode_snapshot(self._run, self._base, self._snapshot))
        if self._batches:
            messages.append(encode_patches(self._run, self._base, self._batches))
        self._base += len(self._batches)
        self._snapshot, self._batches, self._unsent_bytes = None, [], 0
        if self._fell_behind:
            self._fell_behind = False
            self._rejoin(self)
        return messages


class Subscriber:
    def __init__(self, list_runs: Callable[[], bytes]) -> None:
        self.subscriptions: dict[str, Subscription] = {}
        # They give what has changed in the listing and in the schedules, if the client follows those.
        self.take_listing: Callable[[], list[bytes]] = list
        self.take_schedules: Callable[[], list[bytes]] = list
        self._list_runs = list_runs
        self._runs_changed = False
        self._latest: dict[str, Callable[[], bytes]] = {}
        self._replies: list[bytes] = []
        self._reply_bytes = 0
        self._woken = trio.Event()
        self._scope = trio.CancelScope()

    def wake(self) -> None:
        self._woken.set()

    def runs_changed(self, *_: object) -> None:
        self._runs_changed = True
        self.wake()

    def tell_latest(self, subject: str, encode: Callable[[], bytes]) -> None:
        """Sends one message on that subject, however many changes come before the writer is free. It is
        encoded only then, so it has the latest state."""
        self._latest[subject] = encode
        self.wake()

    def reply(self, message: bytes) -> None:
        if self._reply_bytes > UNSENT_REPLY_BYTES:
            self._scope.cancel()
            return
        self._replies.append(message)
        self._reply_bytes += len(message)
        self.wake()

    async def write(self, send: Callable[[bytes], Awaitable[None]]) -> None:
        """Writes for as long as the connection lasts. It returns only if too many replies pile up unread, and
        the caller must then drop the connection."""
        with self._scope:
            while True:
                await self._woken.wait()
                self._woken = trio.Event()
                for message in self._take():
                    await send(message)

    def _take(self) -> list[bytes]:
        # Replies go last, so that a client has seen what its command did by the time it is told.
        messages = [message for each in self.subscriptions.values() for message in each.take()]
        messages += self.take_listing() + self.take_schedules()
        if self._runs_changed:
            messages.append(self._list_runs())
        messages += [encode() for encode in self._latest.values()] + self._replies
        self._latest.clear()
        self._runs_changed, self._replies, self._reply_bytes = False, [], 0
        return messages
