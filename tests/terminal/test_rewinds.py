"""What the keyboard rewinds stays rewound: in the thread, and for the model of the next run."""

import json
import re

import pytest

from etabli.protocol.thread import Prompt
from etabli.workers.drivers.claude.terminal.rewind_menu import Confirmation, Listing, chosen_prompt
from etabli.workers.drivers.claude.terminal.view import POINTER, View
from tests.support.scripts import script, write
from tests.support.tab import texts
from tests.support.terminal import open_terminal, paste
from tests.support.waiting import until


def choose(screen, back, option, opening="/rewind\r"):
    if opening == "/rewind\r":
        screen.draft("/rewind")
    screen.press_until("\r" if opening == "/rewind\r" else opening, lambda: screen.has("(current)"))
    for _ in range(back):
        before = screen.text
        screen.press_until("\x1b[A", lambda before=before: screen.text != before)
    screen.press_until("\r", lambda: screen.has("Never mind"))
    key = re.search(rf"(\d)\. {option}", screen.text)[1] if option else "\r"
    screen.press_until(key, lambda: not screen.has("Never mind"))


def heard_by_model(service, tab, run):
    tab.turn(tab.watch(run), "w_next")
    asked = service.last_asked()
    return re.findall(r"(?<!echo: )w_\w+", json.dumps(asked["messages"]).replace(service.home.name, ""))


def prompts_become(tab, run, prompts):
    tab.wait(run, lambda state: texts(state, "prompt") == prompts)


def test_a_move_follows_a_rewind_among_prompts_that_read_the_same(service, tab):
    run, screen = open_terminal(service, tab, columns=45)
    for text in ("w_go", "w_one", "w_go", "/context", "w_go"):
        tab.turn(run, text)
    choose(screen, 2, "Restore conversation")
    prompts_become(tab, run, ["w_go", "w_one"])
    moved = tab.call("move", run=run)["run"]
    assert [each["text"] for each in tab.call("show", run=run)["queue"]] == ["w_go"]
    assert texts(tab.call("show", run=moved), "prompt") == ["w_go", "w_one"]
    assert heard_by_model(service, tab, moved) == ["w_go", "w_one", "w_next"]


@pytest.mark.parametrize(
    "renderer", [{}, {"CLAUDE_CODE_DISABLE_ALTERNATE_SCREEN": "1"}], ids=["full", "classic"]
)
def test_two_escapes_and_a_stop_at_once_hold_through_two_resumes(service, tab, renderer):
    service.settings({"env": renderer})
    run, screen = open_terminal(service, tab)
    session = tab.turn(run, "w_one")["run"]["session"]
    log = "w_log\n" * 9 + "end"
    screen.press(paste(log))
    screen.shows("[Pasted text")
    screen.press_until("\r", lambda: len(texts(tab.state(run))) == 2)
    tab.wait(run, lambda state: not state["turn"])
    choose(screen, 1, "Restore conversation", opening="\x1b[27u\x1b[27u")
    tab.call("stop", run=run)
    assert [each["text"] for each in tab.call("show", run=run)["queue"]] == [log]
    again, screen = open_terminal(service, tab, resume=session)
    screen.shows("echo: w_one")
    assert not screen.has("w_log")
    assert heard_by_model(service, tab, tab.call("move", run=again)["run"]) == ["w_one", "w_next"]


def test_a_change_of_mind_cuts_nothing_and_a_message_after_a_rewind_is_kept(service, tab):
    run, screen = open_terminal(service, tab)
    for text in ("w_one", "w_two"):
        session = tab.turn(run, text)["run"]["session"]
    choose(screen, 1, "Never mind")
    screen.press_until("\x1b", lambda: screen.has("mode on"))
    assert texts(tab.turn(run, "w_three"), "prompt") == ["w_one", "w_two", "w_three"]
    assert '"rewound"' not in service.transcript(session).read_text()
    choose(screen, 3, "Restore conversation")
    prompts_become(tab, run, [])
    tab.turn(run, "w_four")
    assert heard_by_model(service, tab, tab.call("move", run=run)["run"]) == ["w_four", "w_next"]


@pytest.mark.parametrize("ends_turn", ["interrupt", "move"])
def test_a_prompt_that_is_taken_back_before_its_answer_is_offered_and_not_sent_again(service, tab, ends_turn):
    run, _ = open_terminal(service, tab)
    tab.turn(run, "w_one")
    slow = script({"sleep": 60, "text": "w_late"})
    prompt = tab.send(run, slow)
    prompts_become(tab, run, ["w_one", slow])
    until(lambda: "w_late" in json.dumps(list(service.requests)))
    if ends_turn == "interrupt":
        tab.call("interrupt", run=run)
        state = tab.finish(run, prompt)
        assert (state["last_turn"]["result"], texts(state, "prompt")) == ("interrupted", ["w_one"])
    moved = tab.call("move", run=run)["run"]
    assert [each["text"] for each in tab.call("show", run=run)["queue"]] == [slow]
    assert heard_by_model(service, tab, moved) == ["w_one", "w_next"]


def test_a_rewind_that_cannot_be_followed_is_warned_of_until_the_next_message(service, tab):
    run, screen = open_terminal(service, tab)
    tab.turn(run, "w_one")
    transcript = service.transcript(tab.turn(run, "w_two")["run"]["session"])
    transcript.write_text(transcript.read_text().replace("w_two", "w_owt"))
    choose(screen, 1, "Restore conversation")
    assert tab.wait(run, lambda state: state["alert"])["alert"]["code"] == "rewind_not_followed"
    assert tab.turn(run, "w_three")["alert"] is None


@pytest.mark.parametrize("stashed", ["w_log\n" * 9, "w_two", "other words"], ids=["paste", "twin", "other"])
def test_restoring_only_the_code_cuts_nothing_though_a_stashed_draft_fills_the_box(service, tab, stashed):
    run, screen = open_terminal(service, tab)
    tab.call("set_mode", run=run, mode="acceptEdits")
    for text in ("w_one", "w_two", script(write(service.project / "a"))):
        session = tab.turn(run, text)["run"]["session"]
    screen.press(paste(stashed))
    until(lambda: re.search(rf"{POINTER}.\S.*\n─", screen.text))
    screen.press_until("\x13", lambda: screen.has("draft stashed"))
    choose(screen, 2, "Restore code *\n")
    until(lambda: not (service.project / "a").exists())
    screen.shows("draft restored")
    moved = tab.call("move", run=run)["run"]
    assert '"rewound"' not in service.transcript(session).read_text()
    assert [each["text"] for each in tab.call("show", run=run)["queue"]] == [stashed]
    assert heard_by_model(service, tab, moved) == ["w_one", "w_two", "w_next"]


def test_enter_confirms_a_rewind_of_code_and_conversation_past_a_stashed_draft(service, tab):
    run, screen = open_terminal(service, tab)
    tab.call("set_mode", run=run, mode="acceptEdits")
    for text in ("w_one", script(write(service.project / "a"))):
        tab.turn(run, text)
    screen.draft("w_one")
    screen.press_until("\x13", lambda: screen.has("draft stashed"))
    choose(screen, 1, None)
    prompts_become(tab, run, ["w_one"])


@pytest.mark.parametrize(
    ("selected", "keys", "restores"),
    [
        (1, "\r", True),
        (1, "2", True),
        (1, "3", False),
        (1, "\x1b", False),
        (3, "\x1b[B\x1b[B\r", False),
        (2, "\x1b[B\x1b[B\r", None),
        (1, "\x1b[<0;9;5M", True),
        (1, "\x1b[<0;9;6M", False),
        (1, "\r3", None),
        (1, "", None),
    ],
)
def test_only_keys_that_leave_no_doubt_say_that_the_conversation_is_restored(selected, keys, restores):
    labels = ("Restore code and conversation", "Restore conversation", "Restore code", "Never mind")
    options = [f"  {POINTER if n == selected else ' '} {n}. {label}" for n, label in enumerate(labels, 1)]
    text = "\n".join(["▔" * 40, "  Rewind", "  │ 3. Restore conversation", *options])
    confirmation = Confirmation()
    confirmation.note_keys(View(text, 40, None, None, None), keys, 0)
    assert confirmation.restores_conversation is restores


def test_among_twins_none_is_chosen_unless_the_list_agrees_with_the_thread():
    prompts = [Prompt(str(n), text) for n, text in enumerate(["go", "stop", "go", "go"])]
    view = View(f"{POINTER} go", 80, None, "go", None)
    assert chosen_prompt(prompts, view, "go", Listing(["st…", "go"], 1, 1)).id == "2"
    for listing in (None, Listing(["stop", "go"], 1, 0), Listing(["stop", "go"], 0, 1)):
        assert chosen_prompt(prompts, view, "go", listing) is None


def test_a_rewind_is_followed_when_its_keys_outrun_the_list(service, tab):
    run, screen = open_terminal(service, tab, columns=45)
    for text in ("w_one", "w_two " * 40, "w_three"):
        tab.turn(run, text)
    screen.draft("/rewind")
    screen.press_until("\r", lambda: screen.has("(current)"))
    screen.press_until("\x1b[A\x1b[A\r", lambda: screen.has("Never mind"))
    screen.shows("│ w_two")
    screen.press_until("1", lambda: not screen.has("Never mind"))
    prompts_become(tab, run, ["w_one"])


def test_a_move_after_a_rewind_to_the_first_prompt_begins_afresh(service, tab):
    run, screen = open_terminal(service, tab)
    for text in ("w_one", "w_two"):
        tab.turn(run, text)
    choose(screen, 2, "Restore conversation")
    prompts_become(tab, run, [])
    moved = service.run("move", run)
    assert [each["text"] for each in tab.call("show", run=run)["queue"]] == ["w_one"]
    assert heard_by_model(service, tab, moved) == ["w_next"]
