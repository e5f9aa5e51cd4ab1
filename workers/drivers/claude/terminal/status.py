"""What the CLI says of itself in its registry."""

from typing import Any

from etabli.workers.drivers.claude.files import config_folder, read_object


class RegistryStatus:
    # While anything happens, it is read at least this often.
    STALEST_SECONDS = 2.0

    def __init__(self) -> None:
        self.pid = 0
        # Empty until the CLI is past the dialogs of its start.
        self.entry: dict[str, Any] = {}

    def refresh(self) -> None:
        # A file that is being written, or was removed on the way out, changes nothing.
        self.entry = read_object(config_folder() / "sessions" / f"{self.pid}.json") or self.entry

    @property
    def is_free(self) -> bool:
        """`shell` is idle, with background commands running."""
        return self.entry.get("status") in ("idle", "shell")

    @property
    def is_waiting(self) -> bool:
        return self.entry.get("status") == "waiting"

    @property
    def asks_about_a_call(self) -> bool:
        return self.is_waiting and self.entry.get("waitingFor") in ("permission prompt", "input needed")

    @property
    def is_in_turn(self) -> bool:
        return self.entry.get("status") == "busy" or self.asks_about_a_call
