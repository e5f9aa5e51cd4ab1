"""A move or a rewind holds the run's place, session and folder, and one that is refused costs nothing."""

import contextlib
import os
import signal

import pytest

from tests.support.git import repository
from tests.support.scripts import ENDLESS, script
from tests.support.tab import RefusedError, texts
from tests.support.waiting import until


def two_turns(tab, run):
    """The id of the second prompt, once both are stored."""
    tab.turn(run, "one")
    second = tab.send(run, "two")
    session = tab.finish(run, second)["run"]["session"]
    until(lambda: "echo: two" in texts(tab.call("replay", session=session)))
    return second


@contextlib.contextmanager
def gap(tab, run, type, **fields):
    """The old run has been asked to stop, and its CLI holds it up. Gives the id of the command."""
    cli = tab.state(run)["run"]["cli_pid"]
    os.kill(cli, signal.SIGSTOP)
    command = tab.post(type, run=run, **fields)
    tab.wait(run, lambda state: state["run"]["stopping"])
    try:
        yield command
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.kill(cli, signal.SIGCONT)


def live(tab):
    return [run["run"] for run in tab.call("list_runs")]


def refusal_of(tab, type, **fields):
    """The code of the refusal. If a run is opened instead, it is stopped and the code is empty."""
    try:
        tab.call("stop", run=tab.call(type, **fields)["run"])
    except RefusedError as refusal:
        return refusal.code
    return ""


@contextlib.contextmanager
def moved_away(path):
    elsewhere = path.rename(path.with_name("elsewhere"))
    yield path
    elsewhere.rename(path)


def test_at_the_cap_the_place_is_kept_from_another_client(instance):
    tab = instance.start("--max-sessions", 1).tab()
    run, other = tab.open(instance.project), instance.tab()
    with gap(tab, run, "rewind", prompt=two_turns(tab, run)) as rewinding:
        assert refusal_of(other, "open", folder=str(instance.project)) == "too_many_runs"
    successor = tab.watch(tab.reply(rewinding)["run"])
    assert texts(tab.turn(successor, "three")) == ["echo: one", "echo: three"]
    assert {path.name for path in (instance.state / "runs").iterdir()} == {run, successor}
    tab.call("stop", run=successor)
    other.open(instance.project)


def test_a_second_move_a_resume_and_a_rename_wait_for_the_first(service, tab, run):
    two_turns(tab, run)
    session, other = tab.state(run)["run"]["session"], service.tab()
    with gap(tab, run, "move", trust=True) as moving:
        second = other.post("move", run=run, trust=True)
        resuming = other.post("open", folder=str(service.project), resume=session)
        renaming = other.post("rename", session=session, title="Named in between")
        other.call("ping")
    successor = tab.reply(moving)
    assert (successor["terminal"], successor["session"]) == (True, session)
    assert other.reply(resuming)["run"] == successor["run"]
    assert other.reply(renaming) == {"title": "Named in between"}
    with pytest.raises(RefusedError, match="has ended"):
        other.reply(second)
    assert live(tab) == [successor["run"]]


def test_a_reload_sees_a_rewind_through(service, tab, run):
    with gap(tab, run, "rewind", prompt=two_turns(tab, run)) as rewinding:
        service.tab().call("reload")
    successor = tab.reply(rewinding)["run"]
    until(lambda: tab.closed)
    assert service.run("send", successor, "three", "--wait") == "echo: three"


@pytest.mark.parametrize("by", ["stop", "shutdown"])
def test_a_stop_in_between_leaves_no_successor(service, tab, run, by):
    with gap(tab, run, "rewind", prompt=two_turns(tab, run)) as rewinding:
        if by == "stop":
            tab.post("stop", run=run)
        else:
            service.process.terminate()
            until(lambda: "shutting_down" in refusal_of(tab, "open", folder=str(service.project)))
        tab.call("ping")
    with pytest.raises(RefusedError) as refused:
        tab.reply(rewinding)
    assert refused.value.code == {"stop": "run_ended", "shutdown": "shutting_down"}[by]
    assert [path.parent.name for path in service.state.glob("runs/*/lock")] == []


def test_the_worktree_is_kept_throughout(service, tab):
    repository(service, {"a": "a"})
    run = tab.open(service.project, worktree="side")
    worktree, other = tab.state(run)["run"]["cwd"], service.tab()

    def is_kept():
        with pytest.raises(RefusedError, match="is live in it"):
            other.call("remove_worktree", folder=worktree)

    with gap(tab, run, "rewind", prompt=two_turns(tab, run)) as rewinding:
        is_kept()
    while live(other) in ([run], []):
        is_kept()
    assert tab.reply(rewinding)["cwd"] == worktree


def test_a_successor_that_would_be_refused_does_not_cost_the_run(instance):
    disk = instance.small_disk(instance.state)
    tab = instance.start().tab()
    run = tab.open(instance.project)
    second = two_turns(tab, run)
    transcript = instance.transcript(tab.state(run)["run"]["session"])

    def refusal(type, **fields):
        code = refusal_of(tab, type, run=run, **fields)
        assert (live(tab), tab.state(run)["run"]["stopping"]) == ([run], False)
        return code

    with disk.full():
        assert (refusal("move"), refusal("rewind", prompt=second)) == ("state_unwritable",) * 2
    with moved_away(instance.project):
        assert refusal("move") == "folder_missing"
    with moved_away(transcript):
        assert refusal("move") == "unknown_session"
    with moved_away(instance.claude / ".claude.json") as file:
        file.mkdir()
        assert refusal("move", trust=True) == "not_trusted"
        file.rmdir()
    (instance.state / "config.toml").write_text('cli_path = "/nowhere/claude"')
    assert refusal("move") == "worker_not_started"
    assert texts(tab.turn(run, "three"))[-1] == "echo: three"
    assert [path.name for path in (instance.state / "runs").iterdir()] == [run]


def test_a_rewind_with_no_room_for_its_fork_does_not_cost_the_run(instance):
    disk = instance.small_disk(instance.claude)
    tab = instance.start().tab()
    run = tab.open(instance.project)
    second = two_turns(tab, run)
    with disk.full():
        assert refusal_of(tab, "rewind", run=run, prompt=second) == "not_rewound"
    assert texts(tab.turn(run, "three"))[-1] == "echo: three"


def test_a_session_taken_by_another_cli_does_not_cost_the_run(service, tab, run, other_service):
    session = tab.turn(run, "one")["run"]["session"]
    tab.call("stop", run=run)
    unstarted, elsewhere = tab.open(service.project, resume=session), other_service.tab()
    elsewhere.turn(elsewhere.open(service.project, resume=session), "two")
    assert refusal_of(tab, "move", run=unstarted) == "session_elsewhere"
    assert live(tab) == [unstarted]


def test_a_disk_that_fills_in_between_has_kept_room_for_the_successor(instance):
    disk = instance.small_disk(instance.state)
    tab = instance.start().tab()
    run = tab.open(instance.project)
    tab.send(run, script(ENDLESS))
    instance.until_stored(tab.wait(run, texts))
    with gap(tab, run, "move", trust=True) as moving:
        disk.fill()
    successor = tab.watch(tab.reply(moving)["run"])
    assert texts(tab.turn(successor, "hello"))[-1] == "echo: hello"
