"""What the CLI says of itself in its registry."""

import contextlib
from typing import Any

import msgspec

from etabli.workers.drivers.claude.files import read_registry_entry


class Entry(msgspec.Struct, frozen=True, rename="camel"):
    status: str | None = None
    waiting_for: str | None = None
    session_id: str | None = None
    # These times are only compared with their earlier values, so any form will do. `updated_at` counts where
    # whole entries are compared, to see whether the CLI has reacted to a key.
    updated_at: Any = None
    status_updated_at: Any = None
    prompted_at: Any = None


class RegistryStatus:
    # While anything happens, it is read at least this often.
    STALEST_SECONDS = 2.0

    def __init__(self) -> None:
        self.pid = 0
        # False until the CLI is past the dialogs of its start.
        self.is_registered = False
        self.entry = Entry()

    def refresh(self) -> None:
        # A file that is being written, or was removed on the way out, changes nothing.
        if fields := read_registry_entry(self.pid):
            self.is_registered = True
            with contextlib.suppress(msgspec.ValidationError):
                self.entry = msgspec.convert(fields, Entry)

    @property
    def is_free(self) -> bool:
        """The status `shell` means idle, with background commands running."""
        return self.entry.status in ("idle", "shell")

    @property
    def is_waiting(self) -> bool:
        return self.entry.status == "waiting"

    @property
    def asks_about_a_call(self) -> bool:
        return self.is_waiting and self.entry.waiting_for in ("permission prompt", "input needed")

    @property
    def is_in_turn(self) -> bool:
        return self.entry.status == "busy" or self.asks_about_a_call
