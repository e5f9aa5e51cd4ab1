"""The draft in the CLI's prompt box, and the one in its stash. Only the screen tells of them."""

import itertools
import re
import unicodedata
from collections.abc import Callable

import trio

from etabli.workers.drivers.claude.terminal.console import Console
from etabli.workers.drivers.claude.terminal.typed.pastes import Pastes
from etabli.workers.drivers.claude.terminal.view import View
from etabli.workers.drivers.pty import keys

# At this size, a draft is neither wrapped nor scrolled.
VAST = 2000, 400
_MARGIN_COLUMNS = 4
_REACTION_SECONDS = 1
_EXIT = re.compile(r"/\w*|exit|quit|:w?q!?")


class Drafts:
    def __init__(self, console: Console, pastes: Pastes) -> None:
        self._console = console
        self._pastes = pastes
        # As last seen, which is all that is left of them if the CLI dies.
        self._in_box = ""
        self._stashed: str | None = None

    def note(self, view: View) -> None:
        if view.box is None or view.columns == VAST[0]:
            return
        if not view.has_stash:
            self._stashed = None
        elif self._stashed is None:
            self._stashed = self._in_box
        self._in_box = self._read(view)

    async def read_whole(self) -> None:
        """Reads both drafts whole, by making the terminal vast. Only for a run that is ending."""
        self.note(self._console.view())
        if not self._in_box and self._stashed is None:
            return
        console = self._console
        while console.view().box is None:
            console.press(keys.ESCAPE)
            await console.until(lambda view: view.box is not None, _REACTION_SECONDS)
        self.note(self._console.view())
        console.resize(*VAST)
        self._in_box = await self._read_when(lambda view: "─" * VAST[0] in view.text)
        if self._stashed is not None:
            # Ctrl-S gives the stash back only to an empty box.
            while console.view().box not in ("", "!"):
                # A running turn or a dialog takes the first Ctrl-C, so it can take several to clear the box.
                console.press(keys.CANCEL)
                await console.until(lambda view: view.box in ("", "!"), _REACTION_SECONDS)
            console.press(keys.STASH)
            self._stashed = await self._read_when(lambda view: view.box and not view.has_stash)

    def texts(self, *, exited: bool) -> list[str]:
        """The drafts, with the stashed one first. The command that made the CLI exit is not one."""
        in_box = "" if exited and _EXIT.fullmatch(self._in_box) else self._in_box
        drafts = (self._stashed or "", in_box)
        return [self._pastes.expanded(draft) for draft in drafts if draft.strip("! \n")]

    async def _read_when(self, is_ready: Callable[[View], object]) -> str:
        view = self._console.view()
        while view.box is None or not is_ready(view):
            await self._console.activity.next()
            view = self._console.view()
        return self._read(view)

    def _read(self, view: View) -> str:
        self._pastes.note_box(view.box or "", trio.current_time())
        return unwrapped(view.box or "", view.columns - _MARGIN_COLUMNS)


def unwrapped(box: str, width: int) -> str:
    """A line is taken to be wrapped if the next one's first word would not have fitted on it."""
    lines = box.split("\n")
    text = lines[0]
    for line, following in itertools.pairwise(lines):
        last, first = line.rpartition(" ")[2], following.partition(" ")[0]
        if not first or _cells(f"{line} {first}") <= width:
            text += "\n"
        elif _cells(line + first[0]) <= width or _cells(last + first) <= width:
            text += " "
        text += following
    return text


def _cells(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(each) in ("W", "F") else 1 for each in text)
