"""Reads and changes the service's own settings."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

import trio
from msgspec.structs import replace

from etabli.protocol import commands
from etabli.protocol.handlers import handles
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.diagnostics import ServiceSettings
from etabli.protocol.text import well_formed
from etabli.supervisor.runs.surroundings import Surroundings
from etabli.supervisor.setup.config_writing import write_config
from etabli.supervisor.setup.errors import SetupError
from etabli.supervisor.setup.settings import check_changes

_WRITABLE = ("max_sessions", "idle_timeout", "request_timeout", "continue_after_limit")


class SettingsCommands:
    def __init__(self, around: Surroundings, file: Path, flags: Collection[str]) -> None:
        self._around = around
        self._file = file
        self._overridden = tuple(key for key in _WRITABLE if key in flags)
        self._writing = trio.Lock()

    @handles(commands.ReadSettings)
    def read_settings(self, _: commands.ReadSettings) -> ServiceSettings:
        return self._in_force()

    @handles(commands.WriteSettings)
    async def write_settings(self, command: commands.WriteSettings) -> ServiceSettings:
        changes = {key: value for key in _WRITABLE if (value := getattr(command, key)) is not None}
        if changes:
            # Shielded, or a tab that closes would leave the file and the service at odds.
            with trio.CancelScope(shield=True):
                async with self._writing:
                    await trio.to_thread.run_sync(self._store, changes)
                    self._apply({key: value for key, value in changes.items() if key not in self._overridden})
        return self._in_force()

    def _store(self, changes: dict[str, Any]) -> None:
        try:
            check_changes(self._file, changes)
            write_config(self._file, changes)
        except SetupError as error:
            raise Refusal("bad_settings", error) from error

    def _apply(self, changes: dict[str, Any]) -> None:
        around = self._around
        around.settings = replace(around.settings, **changes)
        for actor in around.places.actors():
            actor.set_idle_timeout(around.settings.idle_timeout)
            actor.tell_settings(continue_after_limit=around.settings.continue_after_limit)
        around.places.review()

    def _in_force(self) -> ServiceSettings:
        values = {key: getattr(self._around.settings, key) for key in _WRITABLE}
        return ServiceSettings(file=well_formed(str(self._file)), overridden=self._overridden, **values)
