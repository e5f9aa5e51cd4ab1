"""What was chosen in the CLI's Rewind menu. No I/O, and time is an input.

The person's keys tell which option was confirmed. The prompt is the one that the menu quotes, and that the
CLI then puts back in the box. The box alone proves nothing, since a stashed draft comes back to it too. The
menu's list is used only to tell identical prompts apart, since quick keys can leave the list before it is
redrawn.
"""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from etabli.protocol.thread import Command, Item, Notice, Prompt
from etabli.workers.drivers.claude.terminal.typed.pastes import pastes_behind
from etabli.workers.drivers.claude.terminal.view import POINTER, View, squashed

_TITLE = re.compile(r"^[─▔]{10,}\n+ {1,2}Rewind$", re.MULTILINE)
_MORE = re.compile(r"^ +([↑↓]) (\d+) more.*$", re.MULTILINE)
_ENTRY = re.compile(rf"\n\n {{1,2}}([ {POINTER}]) {{1,2}}(?!Restore the code and/or)(\S.*)")
_QUOTED = re.compile(r"^ +│ ?(.*)$", re.MULTILINE)
_PRESENT = "(current)"
_OPTION = re.compile(rf" +({POINTER} +)?(\d)\. +(.*)")
_KEY = re.compile(r"\x1b\[[<?\d;]*[A-Za-z~]|\x1bO.|.", re.DOTALL)
_CLICK = re.compile(r"\x1b\[<0;\d+;(\d+)[Mm]")
_ENTER = ("\r", "\x1b[13u")
_CANCEL = ("\x1b", "\x1b[27u", "\x03", "\x1b[99;5u")
_STEPS = {"\x1b[A": -1, "\x1bOA": -1, "\x1b[B": 1, "\x1bOB": 1}
# By then, the screen has caught up with the keys.
_REDRAW_SECONDS = 1


class Listing(NamedTuple):
    # How the prompts in sight begin, oldest first.
    labels: list[str]
    selected: int
    hidden_below: int


class Confirmation:
    """The menu's second step, where an option is confirmed."""

    def __init__(self) -> None:
        # For each key that can have closed the menu, whether its option restores the conversation. None
        # stands for a key whose option is not known.
        self._verdicts: set[bool | None] = set()
        self._steps = 0
        self._moved_at = -math.inf

    @property
    def restores_conversation(self) -> bool | None:
        return next(iter(self._verdicts)) if len(self._verdicts) == 1 else None

    def note_keys(self, view: View, keys: str, now: float) -> None:
        """Takes a person's keys, with the screen on which they were pressed."""
        lines = view.text.split("\n")
        first = len(lines) - len((menu_on(view) or "").split("\n"))
        options = {n: found for n in range(first, len(lines)) if (found := _OPTION.fullmatch(lines[n]))}
        for key in _KEY.findall(keys):
            if key in _CANCEL:
                self._verdicts.add(False)
            elif key in _ENTER:
                selected = next((each for each in options.values() if each[1]), None)
                is_drawn = now - self._moved_at > _REDRAW_SECONDS or (
                    selected and int(selected[2]) == self._steps % len(options) + 1
                )
                self._verdicts.add(_restores(selected) if selected and is_drawn else None)
            elif click := _CLICK.fullmatch(key):
                if clicked := options.get(int(click[1]) - 1):
                    self._verdicts.add(_restores(clicked))
            elif numbered := next((each for each in options.values() if each[2] == key), None):
                self._verdicts.add(_restores(numbered))
            else:
                self._steps += _STEPS.get(key, 0)
                self._moved_at = now


def _restores(option: re.Match[str]) -> bool:
    return option[3].startswith(("Restore conversation", "Restore code and conversation"))


def menu_on(view: View) -> str | None:
    """The text under the Rewind menu's title, if that menu is showing."""
    title = _TITLE.search(view.text) if view.box is None else None
    return view.text[title.end() :] if title else None


def asks_to_confirm(menu: str) -> bool:
    return squashed(menu).startswith(squashed("Restore to the point before"))


def quoted_in(menu: str) -> str:
    """How the prompt to confirm begins. The quotation's last line is its age."""
    return "".join(_QUOTED.findall(menu)[:-1])


def listing_in(menu: str) -> Listing | None:
    entries = _ENTRY.findall(_MORE.sub("", menu))
    selected = next((index for index, (pointer, _) in enumerate(entries) if pointer == POINTER), None)
    if selected is None:
        return None
    # The count of entries below includes "(current)", which is no prompt.
    below = max(0, int(dict(_MORE.findall(menu)).get("↓", 0)) - 1)
    return Listing([label for _, label in entries if label != _PRESENT], selected, below)


def listed_prompts(thread: Sequence[Item]) -> list[Item]:
    """The menu leaves out the slash commands that the CLI answers by itself."""
    return [
        item
        for item, following in zip(thread, [*thread[1:], None], strict=True)
        if isinstance(item, Prompt)
        or (isinstance(item, Command) and (item.text.startswith("!") or not _is_local(following)))
    ]


def _is_local(following: Item | None) -> bool:
    return isinstance(following, Prompt | Command | None) or (
        isinstance(following, Notice) and following.code == "output"
    )


def is_in_box(prompt: Item, view: View) -> bool:
    return (
        bool(view.box)
        and pastes_behind(view.box or "", prompt.text, is_whole=not view.box_is_scrolled) is not None
    )


def chosen_prompt(prompts: Sequence[Item], view: View, quoted: str, listing: Listing | None) -> Item | None:
    """The prompt that the person has rewound to, or None if that cannot be told."""
    fitting = [prompt for prompt in prompts if _begins_with(prompt, quoted) and is_in_box(prompt, view)]
    if len(fitting) == 1:
        return fitting[0]
    if listing is None or listing.selected >= len(listing.labels):
        return None
    in_sight = prompts[: len(prompts) - listing.hidden_below][-len(listing.labels) :]
    if len(in_sight) != len(listing.labels) or not all(map(_begins_with, in_sight, listing.labels)):
        return None
    return in_sight[listing.selected] if in_sight[listing.selected] in fitting else None


def _begins_with(prompt: Item, label: str) -> bool:
    return squashed(prompt.text).startswith(squashed(label).removesuffix("…"))
