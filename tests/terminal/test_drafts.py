"""What was typed in the CLI and never sent outlasts the run."""

import os
import signal

import pytest

from etabli.workers.drivers.claude.terminal.typed.drafts import unwrapped
from etabli.workers.drivers.claude.terminal.typed.pastes import Pastes, pastes_behind
from etabli.workers.drivers.pty import keys
from tests.support.images import png
from tests.support.scripts import ALLOW_BASH, bash, gate, hook, script, write
from tests.support.tab import texts
from tests.support.terminal import open_terminal, paste
from tests.support.waiting import until


def offered(tab, run):
    until(lambda: tab.call("show", run=run)["run"]["ending"])
    return [prompt["text"] for prompt in tab.call("show", run=run)["queue"]]


def test_a_move_offers_back_the_box_and_the_stash_whole(service, tab):
    run, screen = open_terminal(service, tab, columns=45)
    logs = ["\n".join(f"{name} {n}" for n in range(40)) for name in ("oak", "ash", "elm")]
    screen.draft("stashed ")
    screen.press(paste(logs[0]))
    screen.shows("[Pasted text #1")
    screen.press("\x13")
    screen.shows("draft stashed")
    lines = [
        "a long line, " * 12 + "x" * 100,
        "",
        "  indented 木 café",
        *(f"line {n}" for n in range(25)),
        "",
    ]
    for line in lines[:-1]:
        screen.press(paste(line + "\n"))
    screen.shows("line 24")
    picture = service.project / "shot.png"
    picture.write_bytes(png(8, 8))
    for number, text in enumerate((logs[1], logs[2].replace("\n", "\r"), "y" * 900, str(picture)), start=2):
        screen.press(paste(text))
        screen.shows(f"#{number}")
    moved = tab.call("move", run=run)
    in_box = "\n".join(lines) + logs[1] + logs[2] + "y" * 900 + str(picture)
    assert offered(tab, run) == [f"stashed {logs[0]}", in_box]
    assert (tab.call("show", run=moved["run"])["queue"], tab.state(run)["run"]["ending"]["step"]) == (
        [],
        "terminate",
    )


@pytest.mark.parametrize("second", ["", "and another"])
def test_a_stop_in_a_dialog_offers_back_the_stash(service, tab, second):
    service.settings(ALLOW_BASH)
    run, screen = open_terminal(service, tab)
    tab.send(run, script(bash(f"touch began; {gate('go')}"), write(service.project / "a")))
    until((service.project / "began").exists)
    tall = [f"line {n}" for n in range(30)]
    screen.press(keys.pasted("\n".join(tall)))
    screen.shows("line 29")
    screen.press("\x13")
    screen.shows("draft stashed")
    screen.draft(second)
    (service.project / "go").touch()
    screen.shows("Create file")
    tab.call("stop", run=run)
    assert offered(tab, run) == ["\n".join(tall), *filter(None, [second])]
    assert not (service.project / "a").exists()


@pytest.mark.parametrize("end", ["stop", "stop before a slow hook", "death"])
def test_what_the_keyboard_had_queued_is_stored_or_offered_back(service, tab, end):
    slow = hook("UserPromptSubmit", f"[ ! -e began ] || {gate('go')}")
    service.settings(ALLOW_BASH | {"hooks": slow if "hook" in end else {}})
    run, screen = open_terminal(service, tab, columns=45)
    tab.send(run, script(bash(f"touch began; {gate('go')}")))
    until((service.project / "began").exists)
    screen.draft("and then this")
    screen.press_until("\r", lambda: screen.has("Queued"))
    draft = "a draft that is long enough to be wrapped on this screen"
    screen.draft(draft)
    session = tab.wait(run, lambda state: state["run"]["session"])["run"]["session"]
    until(lambda: "and then this" in service.transcript(session).read_text())
    if end != "death":
        tab.call("stop", run=run)
    else:
        os.kill(tab.state(run)["run"]["cli_pid"], signal.SIGKILL)
    kept = offered(tab, run)
    assert texts(service.json("replay", session), "prompt")[1:] + kept == ["and then this", draft]


def test_collection_offers_back_a_draft(instance):
    tab = instance.start("--idle-timeout", 1).tab()
    run, screen = open_terminal(instance, tab)
    screen.press("!")
    screen.shows("shell mode")
    screen.press("make test")
    screen.shows("! make test")
    screen.tab.close()
    tab.call("unwatch", run=run)
    assert offered(tab, run) == ["!make test"]


def test_neither_a_placeholder_nor_the_command_to_exit_is_a_draft(service, tab):
    stopped, _ = open_terminal(service, tab)
    tab.call("stop", run=stopped)
    exited, screen = open_terminal(service, tab)
    screen.draft("/exit")
    screen.press("\r")
    assert offered(tab, stopped) + offered(tab, exited) == []


@pytest.mark.parametrize(
    ("box", "draft"),
    [
        ("one two\nthree", "one two three"),
        ("one\ntwo", "one\ntwo"),
        ("one two\n\n  three", "one two\n\n  three"),
        ("a bcdefghi\njklm", "a bcdefghijklm"),
        ("木木木木木\n木", "木木木木木木"),
    ],
)
def test_lines_are_joined_only_where_they_were_wrapped(box, draft):
    assert unwrapped(box, 10) == draft


def test_a_label_gets_its_own_paste_however_that_arrives_and_an_unknown_one_stays():
    pastes = Pastes()
    pastes.note_keys(paste("never\nlabelled\n\n"), 0)
    for part in ("\x1b[200~a\r", "b\rc\rd\x1b[2", "01~" + paste("e\nf\ng\nh")):
        pastes.note_keys(part, 60)
    box = "[Pasted text #1 +3 lines] [Pasted\ntext #2 +3 lines] [Pasted text #3 +9 lines]"
    pastes.note_box(box, 60.1)
    assert pastes.expanded(box) == "a\nb\nc\nd e\nf\ng\nh [Pasted text #3 +9 lines]"


@pytest.mark.parametrize(
    ("box", "is_whole", "behind"),
    [
        ("see one two\nthree now", True, []),
        ("see [Pasted text #1] now", True, ["one\ntwo  three"]),
        ("[Pasted text #1] two [Pasted text #2]", True, ["see one", "three now"]),
        ("three now", False, []),
        ("three now", True, None),
        ("see one", True, None),
        ("[Pasted text #1] never", True, None),
    ],
)
def test_a_box_is_matched_to_the_text_that_it_shows(box, is_whole, behind):
    found = pastes_behind(box, "see one\ntwo  three now", is_whole=is_whole)
    assert (None if found is None else list(found.values())) == behind
