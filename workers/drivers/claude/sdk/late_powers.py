"""Keeps the CLI on the settings and skills that it has, while its folder has a power without consent."""

from collections.abc import Callable, Collection
from pathlib import Path

import trio
from claude_agent_sdk import HookJSONOutput

from etabli.protocol.state import Alert
from etabli.workers.drivers.claude.settings.trust import powers_to_agree
from etabli.workers.state.store import Store


class LatePowers:
    def __init__(self, store: Store, agreed: Collection[str], changed: Callable[[], None]) -> None:
        self.are_held_back = False
        self._store = store
        self._folder = Path(store.state.run.cwd)
        self._agreed = agreed
        self._changed = changed
        # A checkout changes many files at once, and the latest search must have the last word.
        self._searching = trio.Lock()

    async def at_config_change(self, *_: object) -> HookJSONOutput:
        """Whichever file changed, since the CLI would then read them all again."""
        async with self._searching:
            powers = await trio.to_thread.run_sync(powers_to_agree, self._folder, abandon_on_cancel=True)
            files = sorted({power.file for power in powers if power.id not in self._agreed})
            self.are_held_back = bool(files)
            self._tell(files)
        return {"decision": "block", "reason": "It needs the user's consent."} if files else {}

    def _tell(self, files: list[str]) -> None:
        if files:
            self._store.offer_alert(Alert("held_back", ", ".join(files)))
        else:
            self._store.clear_alert("held_back")
        self._changed()
