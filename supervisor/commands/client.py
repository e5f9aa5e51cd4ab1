"""What the supervisor keeps for one signed-in connection. Handlers get it as their context."""

from collections.abc import Callable
from typing import TypeVar

import msgspec
import trio

from etabli.protocol.events import Runs
from etabli.protocol.features import THROUGH_HUB
from etabli.supervisor.access.authenticator import Identity
from etabli.supervisor.commands.file_uploads import FileUploads
from etabli.supervisor.commands.image_uploads import ImageUploads
from etabli.supervisor.commands.subscriber import Subscriber
from etabli.supervisor.runs.table import RunTable

_Listener = TypeVar("_Listener")


class Client:
    def __init__(self, runs: RunTable, identity: Identity) -> None:
        self.identity = identity
        # The other machine to which it is connected. The hub answers only a few of its commands.
        self.machine: str | None = None
        # It is a hub, or a hub's client. It is told nothing of this service's own machines.
        self.is_through_hub = THROUGH_HUB in identity.features
        self.subscriber = Subscriber(lambda: msgspec.json.encode(Runs(runs.live(), runs.lately_ended())))
        self.images = ImageUploads()
        self.files = FileUploads()
        # The commands that await their reply, each with its id if it can be cancelled.
        self.in_flight: dict[trio.CancelScope, int | None] = {}
        # What to undo when the connection closes. Each has a name, so that a repeated command adds nothing.
        self.cleanups: dict[str, Callable[[], object]] = {}

    def listen(self, name: str, listeners: set[_Listener], listener: _Listener) -> None:
        """Adds a listener. It is removed when the connection closes, or when it listens again under that
        name."""
        self.cleanups.get(name, lambda: None)()
        listeners.add(listener)
        self.cleanups[name] = lambda: listeners.discard(listener)

    def close(self) -> None:
        self.files.close()
        for cleanup in self.cleanups.values():
            cleanup()
