"""Takes the snapshot from which the last turn's changes are counted.

It is taken when the turn's first tool is about to run, and that tool waits for it. So it costs the first
words nothing, and misses no edit. A turn that uses no tool takes none, and leaves a file that says so.
"""

import contextlib
import itertools
from collections.abc import Callable
from pathlib import Path

import trio

from etabli.protocol.private.run_folder import RunFolder
from etabli.protocol.thread import Item, Prompt, Tool
from etabli.workers.git.checkout import Checkout
from etabli.workers.git.command import GitError
from etabli.workers.git.marks import Marks
from etabli.workers.git.snapshots import snapshot
from etabli.workers.run.live_state import LiveState

# The agent gives up on its hook after a minute.
_HOLD_SECONDS = 45


class TurnStart:
    def __init__(self, live: LiveState, folder: RunFolder) -> None:
        self._live = live
        self._toolless = folder.sibling(live.state.run.work).toolless_turn
        self._taking = trio.Lock()
        # All the turns that have had their snapshot. A background agent's tool can name an earlier one.
        self._marked: set[str | None] = set()
        self._was_ever_asked = False

    async def before_tool(self, turn: str | None) -> None:
        """Returns once the tool may run. `turn` is the agent's own name for it: our state can lag behind."""
        self._was_ever_asked = True
        turn = turn or self._present_turn()
        async with self._taking:
            if turn not in self._marked:
                with trio.move_on_after(_HOLD_SECONDS):
                    await trio.to_thread.run_sync(self._mark, snapshot, abandon_on_cancel=True)
                self._marked.add(turn)

    async def catch_up(self, last_seen: str | None) -> None:
        """Called after a tool. With hooks off, no tool waits for a snapshot, so the last one serves."""
        if not self._was_ever_asked and (turn := self._present_turn()) not in self._marked:
            self._marked.add(turn)
            await trio.to_thread.run_sync(self._mark, lambda _: last_seen, abandon_on_cancel=True)

    async def note_toolless_turns(self) -> None:
        while True:
            await self._live.until_a_turn_ends()
            items = itertools.takewhile(lambda item: not _opens_turn(item), reversed(self._live.state.thread))
            if not any(isinstance(item, Tool) for item in items):
                with contextlib.suppress(OSError):
                    self._toolless.touch(0o600)

    def _present_turn(self) -> str | None:
        return next((item.id for item in reversed(self._live.state.thread) if _opens_turn(item)), None)

    def _mark(self, find_tree: Callable[[Checkout], str | None]) -> None:
        """If this fails, an earlier turn's mark stays, and Changes shows more than this turn did."""
        run = self._live.state.run
        with contextlib.suppress(GitError, OSError):
            self._toolless.unlink(missing_ok=True)
            checkout = Checkout(Path(run.cwd))
            if (marks := Marks(checkout, run.work)).tree("start") and (tree := find_tree(checkout)):
                marks.set({"turn": tree})


def _opens_turn(item: Item) -> bool:
    return isinstance(item, Prompt) and not item.steered
