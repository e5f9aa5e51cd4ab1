"""Reading the screen, where the text of a model or a file must never pass for a dialog."""

import textwrap

from hypothesis import given
from hypothesis import strategies as st

from etabli.protocol.thread import Tool
from etabli.workers.drivers.claude.terminal import dialogs
from etabli.workers.drivers.claude.terminal.view import POINTER, read_view
from etabli.workers.drivers.pty.emulator import Emulator, Frame
from etabli.workers.drivers.pty.keys import pasted

WORDS = st.lists(
    st.sampled_from(["1.", "2.", "3.", "Yes", "No", POINTER, "─" * 12, "╌" * 12, "rm"]),
    min_size=1,
    max_size=40,
).map(" ".join)
LABELS = ["Yes", "Yes, and don't ask again for: {}", "Yes, and switch to auto mode", "No"]


def bash_dialog(command, columns):
    lines = ["─" * columns, " Bash command", " Run shell command", "╌" * columns]
    lines += [f" │ {line}" for line in textwrap.wrap(command, columns - 4)]
    lines += ["╌" * columns, " Do you want to proceed?"]
    for number, label in enumerate(LABELS, start=1):
        start = f" {POINTER if number == 1 else ' '} {number}. "
        lines += textwrap.wrap(
            label.format(command), columns, initial_indent=start, subsequent_indent=" " * 6
        )
    return [*lines, "", " tab to amend · esc to cancel"]


def view_of(lines, columns):
    return read_view(Frame(lines, columns, (1, len(lines) - 3)))


@given(WORDS, st.integers(40, 120), st.integers(40, 120))
def test_no_command_can_add_or_move_an_option_and_no_width_changes_the_dialog(command, columns, other):
    dialog = view_of(bash_dialog(command, columns), columns).dialog
    assert [option.label.split()[:2] for option in dialog.options] == [label.split()[:2] for label in LABELS]
    assert dialogs.always_option(dialog).number == 2
    assert dialog.identity == view_of(bash_dialog(command, other), other).dialog.identity


def test_a_card_shows_the_call_only_if_just_one_fits_the_screen():
    view = view_of(bash_dialog("rm a b", 60), 60)
    right, alike, other = (Tool(id, "", "Bash", {"command": id}) for id in ("rm a b", "rm ab", "rm c"))
    assert dialogs.sight_dialog(view, [other, right], "/").request.call == "rm a b"
    for calls in ([other], [alike], [right, Tool("twin", "", "Bash", right.input)]):
        request = dialogs.sight_dialog(view, calls, "/").request
        assert (request.call, request.input) == (None, {"command": "rm a b"})
    assert dialogs.sight_dialog(
        view_of(bash_dialog("rm a b", 60)[1:], 60), [right], "/"
    ).request.only_in_terminal


@given(st.text(st.sampled_from("a\n\r\x1b[201~\x03\x9b"), max_size=40))
def test_no_text_can_leave_its_paste(text):
    inside = (
        pasted(text).replace("\x1b[201~\x1b[200~", "").removeprefix("\x1b[200~").removesuffix("\x1b[201~")
    )
    assert not set(inside) & set("\r\x1b\x03\x9b")


def test_a_redrawing_gives_a_late_terminal_the_same_screen():
    first, late = Emulator(20, 5), Emulator(20, 5)
    first.feed(b"old\r\n" * 9 + "\x1b[?1049h\x1b[?2004h\x1b[2;3H\x1b[31m木 café\x1b[4;2H\x1b[".encode())
    assert not first.is_between_sequences()
    first.feed(b"0m")
    late.feed(first.redrawing())
    assert (first.is_between_sequences(), late.frame(), late.redrawing()) == (
        True,
        first.frame(),
        first.redrawing(),
    )


def test_a_relative_path_fits_every_call_that_it_could_name_and_a_wrapped_command_none():
    lines = bash_dialog("1 new", 60)
    lines[1:3] = [" Create file", " a.txt"]
    inner, outer = (Tool(path, "", "Write", {"file_path": path}) for path in ("/p/sub/a.txt", "/p/a.txt"))
    assert dialogs.sight_dialog(view_of(lines, 60), [inner], "/p").request.call == inner.id
    assert dialogs.sight_dialog(view_of(lines, 60), [inner, outer], "/p").request.call is None
    wrapped = view_of(bash_dialog("rm -r /" + "a" * 70, 60), 60)
    assert dialogs.sight_dialog(wrapped, [], "/p").request.only_in_terminal
