"""A row that the transcript has lost costs the model that row, and not all that came before."""

import json
import re
import uuid

import pytest

from tests.support.tab import texts
from tests.support.terminal import open_terminal
from tests.support.transcripts import SESSION, assistant, call, encode, result, store, user
from tests.support.waiting import until


def heard_after(service, tab, run, text):
    tab.turn(run, text)
    asked = service.last_asked()
    return re.findall(r"(?<!echo: )w_\w+", json.dumps(asked["messages"]))


def id(number):
    return str(uuid.UUID(int=number + 1, version=4))


def damaged(service, *lost):
    """Its rows are a minute apart: the CLI steps over a gap of a few seconds by itself."""
    rows = [
        user(id(0), None, "w_one"),
        assistant(id(1), id(0), "w_first"),
        user(id(2), id(1), "w_two"),
        assistant(id(3), id(2), call("toolu_1", file_path="a")),
        result(id(4), id(3), "toolu_1"),
        assistant(id(5), id(4), "w_second"),
        user(id(6), id(5), "w_three"),
        assistant(id(7), id(6), "w_third"),
    ]
    for n, row in enumerate(rows):
        row |= {"timestamp": f"2026-01-01T10:0{n}:00.000Z", "cwd": str(service.project)}
    lines = [encode([row])[:70] if n in lost else row for n, row in enumerate(rows)]
    return store(service, lines, folder=re.sub(r"\W|_", "-", str(service.project)))


@pytest.mark.parametrize(
    ("lost", "kept"),
    [
        ((1, 5), ["w_one", "w_two", "w_three", "w_third"]),
        ((3,), ["w_one", "w_first", "w_two", "w_second", "w_three", "w_third"]),
    ],
    ids=["two answers", "a call"],
)
def test_torn_lines_are_stood_in_for_once(service, tab, lost, kept):
    path = damaged(service, *lost)
    before = path.read_bytes()
    for said in (["w_next"], ["w_next", "w_last"]):
        run = tab.open(service.project, resume=SESSION)
        assert heard_after(service, tab, run, said[-1]) == kept + said
        tab.call("stop", run=run)
    assert path.read_bytes().startswith(before)
    assert path.read_text().count("etabli_stand_in") == len(lost)
    assert texts(service.json("replay", SESSION), "prompt") == ["w_one", "w_two", "w_three", *said]


@pytest.mark.parametrize("way", ["terminal", "fork", "cut"])
def test_every_way_to_go_on_has_the_turns_before_the_gap(service, tab, way):
    damaged(service, 5)
    if way == "terminal":
        run, _ = open_terminal(service, tab, resume=SESSION)
    else:
        run = tab.open(service.project, resume=SESSION, fork=True, before=id(6) if way == "cut" else None)
    later = [] if way == "cut" else ["w_three", "w_third"]
    assert heard_after(service, tab, run, "w_next") == ["w_one", "w_first", "w_two", *later, "w_next"]
    assert texts(tab.state(run), "prompt") == ["w_one", "w_two", *later[:1], "w_next"]


@pytest.mark.parametrize("was_resumed", [False, True])
def test_a_terminals_copy_that_is_cut_at_one_gap_reaches_past_another(service, tab, was_resumed):
    damaged(service, 1, 5)
    if was_resumed:
        run = tab.open(service.project, resume=SESSION)
        tab.turn(run, "w_later")
        tab.call("stop", run=run)
    run, _ = open_terminal(service, tab, resume=SESSION, fork=True, before=id(6))
    assert heard_after(service, tab, run, "w_next") == ["w_one", "w_two", "w_next"]
    assert texts(tab.state(run), "prompt") == ["w_one", "w_two", "w_next"]


def test_a_full_disk_is_warned_of_and_costs_only_its_own_turns(instance):
    disk = instance.small_disk(instance.claude / "projects")
    tab = instance.start().tab()
    run = tab.open(instance.project)
    session = tab.turn(run, "w_one")["run"]["session"]
    tab.call("stop", run=run)
    run = tab.open(instance.project, resume=session)
    with disk.full():
        tab.turn(run, "x" * 5000)
        tab.wait(run, lambda state: state["alert"])
    for command in (("send", run, "w_after", "--wait"), ("stop", run)):
        done = instance.attempt(*command)
        assert (done.returncode, "has not stored part" in done.stderr) == (0, True)
    run = tab.open(instance.project, resume=session)
    assert heard_after(instance, tab, run, "w_next") == ["w_one", "w_after", "w_next"]


def test_a_gap_in_a_session_that_is_being_written_is_left_and_told_of(service, tab):
    run = tab.open(service.project)
    for text in ("w_one", "w_two"):
        session = tab.turn(run, text)["run"]["session"]
    path = service.transcript(session)
    until(lambda: "echo: w_two" in path.read_text())
    path.write_text(path.read_text().replace('"echo: w_one"', '"echo: w_one'))
    fork = tab.open(service.project, resume=session, fork=True)
    assert "may not remember" in service.attempt("send", fork, "w_next", "--wait").stderr
    assert "etabli_stand_in" not in path.read_text()
