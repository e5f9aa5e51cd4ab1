"""What the CLI's screen shows, read from its text. No I/O.

A model or a file can put any text on the screen, but the CLI indents it. So all is found from the foot
of the screen, and from rules that span its whole width.
"""

import re
from typing import NamedTuple

from etabli.workers.drivers.pty.emulator import Frame

POINTER = "\N{HEAVY RIGHT-POINTING ANGLE QUOTATION MARK ORNAMENT}"

_NUMBERED = re.compile(rf"( *(?:{POINTER} )? *)(\d+)\. +(?:\[(.)\] )?(.*)")
_ANY_RULE = re.compile(r" {0,3}[─╌▔]{10,}")
_CLIPPED = re.compile(r"[↑↓]\d+more|…\+\d+lines?")
_MODES = {
    "manual mode on": "default",
    "accept edits on": "acceptEdits",
    "plan mode on": "plan",
    "auto mode on": "auto",
    "bypass permissions on": "bypassPermissions",
    "don't ask on": "dontAsk",
}


def squashed(text: str) -> str:
    """The text without its spaces and borders, which is the same however it was wrapped."""
    return re.sub(r"[\s│]+", "", text).replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")


class Option(NamedTuple):
    number: int
    # With whatever is written under it.
    label: str
    selected: bool
    # None if it has no box to tick.
    ticked: bool | None


class Dialog(NamedTuple):
    # The lines between its top and its first dashed rule. Empty if its top is off the screen.
    head: list[str]
    # The lines between the dashed rules.
    body: list[str]
    question: str
    options: list[Option]
    # What follows the options.
    foot: str

    @property
    def is_whole(self) -> bool:
        return bool(self.head) and not _CLIPPED.search(squashed("".join([*self.body[-1:], self.foot])))

    @property
    def identity(self) -> str:
        head = [re.sub(r"\d+ of \d+$", "", line) for line in self.head]
        return squashed("".join([*head, *self.body, self.question]))


class View(NamedTuple):
    text: str
    columns: int
    dialog: Dialog | None
    # The text in the prompt box, or None if the keys do not go there.
    box: str | None
    mode: str | None

    def says(self, words: str) -> bool:
        return squashed(words) in squashed(self.text)

    @property
    def is_inserting(self) -> bool:
        """Whether the box is in vim's insert mode, which a first Esc only leaves."""
        return self.box is not None and "-- INSERT --" in self.text.rpartition("─")[2]

    @property
    def box_is_scrolled(self) -> bool:
        return re.search(r"^─+ ↑ \d+ more", self.text, re.MULTILINE) is not None

    @property
    def has_stash(self) -> bool:
        """The stash holds a single draft, so stashing another would lose it."""
        return re.search(r"draft stashed$", self.text, re.MULTILINE) is not None


def read_view(frame: Frame) -> View:
    lines, (column, line) = frame.lines, frame.cursor
    rules = [index for index, each in enumerate(lines) if each.startswith("─") and each.endswith("─")]
    text = "\n".join(lines)
    if len(rules) < 2 or not rules[-2] < line < rules[-1]:
        return View(text, frame.columns, _dialog(lines, frame.columns), None, None)
    top, bottom = rules[-2:]
    box = "\n".join(each[2:] for each in lines[top + 1 : bottom]).rstrip()
    if lines[top + 1].startswith("!"):
        box = f"!{box}"
    elif (column, line) == (2, top + 1) and frame.on_faint:
        box = ""
    # A status line of the user's comes before the CLI's own.
    footer = [squashed(each) for each in reversed(lines[bottom + 1 :])]
    mode = next((mode for each in footer for words, mode in _MODES.items() if squashed(words) in each), None)
    return View(text, frame.columns, _dialog(lines[:top], frame.columns), box, mode)


def _dialog(lines: list[str], columns: int) -> Dialog | None:
    rules = [index for index, line in enumerate(lines) if _ANY_RULE.fullmatch(line)]
    if not rules:
        return None
    question, options, foot = _choices(lines[rules[-1] + 1 :])
    if len(options) < 2:
        return None
    top = next((index for index in reversed(rules) if lines[index] == "─" * columns), None)
    dashed = [index for index in rules if lines[index] == "╌" * columns and index > (top or -1)]
    if top is None or not dashed:
        return Dialog([], [], question, options, foot)
    head = [line.strip() for line in lines[top + 1 : dashed[0]]]
    return Dialog(head, lines[dashed[0] + 1 : dashed[-1]], question, options, foot)


def _choices(lines: list[str]) -> tuple[str, list[Option], str]:
    """Splits a dialog's lines into its question, its options and its foot.

    The text above can hold numbered lists too. The options are the last list that counts from 1 at the
    smallest indent.
    """
    matches = [(index, found) for index, line in enumerate(lines) if (found := _NUMBERED.fullmatch(line))]
    indent = min((len(found[1]) for _, found in matches if found[2] == "2"), default=0)
    first = max(
        (index for index, found in matches if (len(found[1]), found[2]) == (indent, "1")), default=None
    )
    if first is None:
        return "", [], ""
    options: list[Option] = []
    end = first
    for line in lines[first:]:
        found = _NUMBERED.fullmatch(line)
        if found and (len(found[1]), int(found[2])) == (indent, len(options) + 1):
            ticked = None if found[3] is None else found[3] != " "
            options.append(Option(int(found[2]), found[4], POINTER in found[1], ticked))
        elif line.strip() and not line[: indent + 1].strip() and line.strip() not in ("Next", "Submit"):
            options[-1] = options[-1]._replace(label=f"{options[-1].label} {line.strip()}")
        else:
            break
        end += 1
    return "\n".join(lines[:first]).strip(), options, "\n".join(lines[end:])
