"""One terminal, shared by every reader, by people's keyboards and by our own keys."""

import contextlib
import math
import re
from collections.abc import Callable, Iterator
from typing import TypeVar

import trio

from etabli.workers.drivers.claude.terminal.view import View, read_view
from etabli.workers.drivers.pty.backlog import Backlog
from etabli.workers.drivers.pty.emulator import Emulator, Frame
from etabli.workers.drivers.pty.screen import FIRST_SIZE, Screen

# What a terminal sends by itself: answers to queries, changes of focus, and moves of the mouse.
_REPORTS = re.compile(
    r"\x1b\[[?>]?[\d;$]*[cRnyt]|\x1b\[\?\d+u|\x1b\[[IO]|\x1b\[<(3[2-5]|6[4-7]);\d+;\d+M|\x1b[P\]_].*?(\x07|\x1b\\)"
)
# Arrows and Tab only move about in a dialog.
_MOVES = re.compile(r"\x1b[\[O][A-D]|\t")
# No shell is there to resume a CLI that Ctrl-Z suspends.
_SUSPEND = re.compile(r"\x1a|\x1b\[122;5u|\x1b\[27;5;122~")

Found = TypeVar("Found")


class Console(Screen):
    """A screen whose `activity` is also woken at each key that a person presses."""

    def __init__(self) -> None:
        super().__init__(Emulator(*FIRST_SIZE), Backlog())
        # When a person last pressed a key, and last pressed one that can answer a dialog.
        self.typed_at = self.chose_at = -math.inf
        self._frame: Frame | None = None
        self._view: View | None = None
        self._held: list[str] | None = None

    def view(self) -> View:
        self.pty.drain()
        frame = self.emulator.whole_frame()
        if self._view is None or frame is not self._frame:
            self._frame, self._view = frame, read_view(frame)
        return self._view

    async def until(self, probe: Callable[[View], Found], seconds: float) -> Found | None:
        """The first true value that the screen gives in that time."""
        with trio.move_on_after(seconds):
            while not (found := probe(self.view())):
                await self.activity.next()
            return found
        return probe(self.view()) or None

    async def changes(self, aspect: Callable[[View], object], seconds: float) -> bool:
        """Whether that aspect of the screen takes another value in that time. None is no value."""
        before = aspect(self._view or self.view())
        return bool(await self.until(lambda view: aspect(view) not in (None, before), seconds))

    async def steady(self, aspect: Callable[[View], object], seconds: float) -> None:
        """Waits until that aspect of the screen has stayed the same for so long."""
        while await self.changes(lambda view: (aspect(view),), seconds):
            pass

    def press(self, keys: str) -> None:
        self.pty.write(keys.encode())

    def take_keys(self, keys: str) -> None:
        """Passes on keys that a person has pressed."""
        keys = _SUSPEND.sub("", keys)
        if self._held is not None:
            self._held.append(keys)
            return
        self.press(keys)
        if pressed := _REPORTS.sub("", keys):
            self.typed_at = trio.current_time()
            self.chose_at = self.typed_at if _MOVES.sub("", pressed) else self.chose_at
            self.activity.wake()

    @contextlib.contextmanager
    def keyboard_held(self) -> Iterator[None]:
        """Holds a person's keys back while we enter a message, so that they do not fall into it."""
        self._held = held = list[str]()
        try:
            yield
        finally:
            self._held = None
            if held:
                self.take_keys("".join(held))
