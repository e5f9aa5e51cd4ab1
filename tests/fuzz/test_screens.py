"""The readers of Claude Code's screen, on its real dialogs with lines and characters spoiled."""

import json

import msgspec
import pytest

from etabli.workers.drivers.claude.terminal import dialogs, rewind_menu
from etabli.workers.drivers.claude.terminal.view import POINTER, read_view, squashed
from etabli.workers.drivers.claude.transcript.rows import Call
from etabli.workers.drivers.pty.emulator import Emulator
from tests.fuzz.mutating import SAMPLES, fuzz, places_in, spoil_json, spoil_sequence
from tests.fuzz.record import COLUMNS, HOME

DIALOGS = json.loads((SAMPLES / "dialogs.json").read_text())
CALLS = [Call(**each["call"]) for each in DIALOGS]
DONORS = places_in([call.input for call in CALLS])
PROJECT = f"{HOME}/project"
RULE = "─" * COLUMNS
REWIND = [
    RULE,
    " Rewind",
    "",
    f" {POINTER} first",
    "",
    "   (current)",
    " ↓ 2 more",
    " │ first",
    " │ (1s ago)",
]
BOX = [RULE, f"{POINTER} draft", RULE, "  plan mode on"]
LINES = [*([line] for each in DIALOGS for line in each["lines"][-16:]), REWIND, BOX]
WORDS = (
    POINTER,
    "1. ",
    "2. ",
    "٢. ",
    "[x] ",
    "│",
    "↓ 3 more",
    "東",
    "\t",
    "(",
    "\x1b[A",
    " · from the ",
    " " * 9,
)


def view_of(lines, cursor_line=0):
    screen = Emulator(COLUMNS, 40)
    screen.feed("\r\n".join(lines).encode() + b"\x1b[%d;3H" % cursor_line)
    return read_view(screen.frame())


def spoiled_view(chance, lines):
    lines = spoil_sequence(chance, lines, LINES) if chance.random() < 0.7 else lines
    lines = [spoil_sequence(chance, line, WORDS) if chance.random() < 0.05 else line for line in lines]
    return view_of(lines, chance.randrange(40))


@pytest.mark.parametrize("sample", DIALOGS, ids=lambda each: each["call"]["tool"])
def test_each_sample_is_read_as_the_dialog_of_its_call(sample):
    call = Call(**sample["call"])
    assert dialogs.sight_dialog(view_of(sample["lines"]), [call], PROJECT).request.call == call.id


@fuzz(1000)
def test_on_any_screen_a_card_shows_only_a_target_that_is_there(chance):
    view = spoiled_view(chance, chance.choice(DIALOGS)["lines"])
    # A model chooses a call's input, and the transcript has it before the CLI has checked it.
    calls = [
        call._replace(input=spoil_json(chance, call.input, DONORS)) if chance.random() < 0.5 else call
        for call in chance.sample(CALLS, 3)
    ]
    request = dialogs.sight_dialog(view, calls, PROJECT).request
    msgspec.json.encode(request)
    if request.tool == "Bash":
        assert view.says(request.input["command"])
    elif request.tool in ("Write", "Edit"):
        assert view.says(request.input["file_path"].rpartition("/")[2])
    if view.dialog:
        numbers = [option.number for option in view.dialog.options]
        assert numbers == list(range(1, len(numbers) + 1))
    assert (dialogs.sight_start(view, PROJECT, None) or dialogs.sight_unknown()).request.only_in_terminal


@fuzz(300)
def test_any_keys_on_any_rewind_menu_are_read_without_a_fault(chance):
    options = [f" {POINTER} 1. Restore conversation", "   2. Never mind"]
    view = spoiled_view(chance, [*REWIND, *options[: chance.randrange(3)]])
    menu, confirmation = rewind_menu.menu_on(view) or "", rewind_menu.Confirmation()
    keys = chance.choices(["\r", "\x1b", "\x1b[A", "\x1bOB", "\x1b[<0;3;10M", "1", "2", "\x1b["], k=3)
    confirmation.note_keys(view, "".join(keys), now=0)
    assert not confirmation.restores_conversation or view.says("Restore conversation")
    assert all(each in squashed(view.text) for each in squashed(rewind_menu.quoted_in(menu)))
    if listing := rewind_menu.listing_in(menu):
        assert all(map(view.says, listing.labels))
