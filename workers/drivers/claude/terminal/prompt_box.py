"""What is done from the CLI's prompt box: entering a message, and changing the mode."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from etabli.protocol.modes import MODES, Mode
from etabli.protocol.refusals import Refusal
from etabli.workers.drivers.claude.terminal.console import Console
from etabli.workers.drivers.pty import keys

REACTION_SECONDS = 10
# An Enter that comes sooner after a paste is taken for a part of it.
PASTE_SECONDS = 0.25
_ENTER_SECONDS = 2
# At the end of the text, these would make Enter complete a name or begin a new line.
_OPEN_ENDED = re.compile(r"(\\|(^|\s)[/@]\S*)\Z")


async def set_draft_aside(console: Console) -> None:
    """Stashes the person's draft. The CLI gives it back after the next message, or at Ctrl-S."""
    view = console.view()
    if not view.box:
        return
    if view.has_stash:
        raise Refusal("keys_failed", "its prompt box holds a draft, and another is stashed")
    console.press(keys.STASH)
    if not await console.until(lambda view: not view.box, REACTION_SECONDS):
        raise Refusal("keys_failed", "the draft in its prompt box could not be set aside")


async def enter_message(
    console: Console, text: str, images: Sequence[Path], entered: Callable[[], None]
) -> None:
    """Enter is pressed only on a box that holds text, so it can never answer a dialog."""
    with console.keyboard_held():
        await set_draft_aside(console)
        for image in images:
            _paste(console, str(image))
            await console.changes(lambda view: (view.box or "").count("[Image #"), REACTION_SECONDS)
        if text:
            _paste(console, f"{text} " if _OPEN_ENDED.search(text) else text)
        await console.until(lambda view: view.box, REACTION_SECONDS)
        await console.steady(lambda view: view.box, PASTE_SECONDS)
        if not (box := console.view().box):
            raise Refusal("keys_failed", "its prompt box did not take the text")
        entered()
        console.press(keys.ENTER)
        await console.until(lambda view: view.box != box, _ENTER_SECONDS)


def _paste(console: Console, text: str) -> None:
    if console.view().box is None:
        raise Refusal("keys_failed", "a dialog has taken the place of its prompt box")
    console.press(keys.pasted(text))


async def cycle_to_mode(console: Console, mode: Mode) -> None:
    """In a dialog Shift+Tab approves, so it is pressed only while the box is seen."""
    for _ in range(len(MODES) + 1):
        view = console.view()
        if view.mode == mode:
            return
        if view.box is None or view.mode is None:
            raise Refusal("keys_failed", "its prompt box is not showing")
        console.press(keys.SHIFT_TAB)
        if not await console.changes(lambda now: now.mode, REACTION_SECONDS):
            raise Refusal("keys_failed", "the mode did not change")
    if console.view().mode != mode:
        raise Refusal("mode_refused", "this model or your settings rule it out")
