"""Stops a running CLI from reloading settings and skills that the person has not agreed to.

The gate is *closed* while the folder's files hold such a power. The CLI then keeps what it had loaded.
"""

from collections.abc import Collection
from pathlib import Path

import trio
from claude_agent_sdk import HookJSONOutput

from etabli.protocol.refusals import Refusal
from etabli.protocol.state import Alert
from etabli.workers.drivers.claude.settings.trust import powers_to_agree
from etabli.workers.run.live_state import LiveState
from etabli.workers.state.events import AlertCleared, AlertRaised


class ConfigGate:
    def __init__(self, live: LiveState, agreed: Collection[str]) -> None:
        self.is_closed = False
        self._live = live
        self._folder = Path(live.state.run.cwd)
        self._agreed = agreed
        # `git checkout` starts many searches at once. An older one must not overwrite a newer one's result.
        self._searching = trio.Lock()

    async def at_config_change(self, *_: object) -> HookJSONOutput:
        return {"decision": "block", "reason": "It needs the user's consent."} if await self._search() else {}

    async def check_open(self) -> None:
        """Refuses if the gate is closed. It guards the requests that reload settings and call no hook."""
        if files := await self._search():
            reason = f"{files} changed and needs your consent; put the run to sleep, and wake it"
            raise Refusal("bad_settings", reason)

    async def _search(self) -> str:
        """Names the files that need consent. All are searched, since the CLI would reload them all."""
        async with self._searching:
            powers = await trio.to_thread.run_sync(powers_to_agree, self._folder, abandon_on_cancel=True)
            files = ", ".join(sorted({power.file for power in powers if power.id not in self._agreed}))
            self.is_closed = bool(files)
            alert = AlertRaised(Alert("held_back", files), is_minor=True)
            self._live.apply(alert if files else AlertCleared("held_back"))
        return files
