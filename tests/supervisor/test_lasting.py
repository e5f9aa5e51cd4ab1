"""A run outlives its processes, and wakes under the same id with all that it had."""

import os
import shutil
import signal
import threading
import uuid
from types import SimpleNamespace

import msgspec
import pytest

from etabli.ops.scripted.environment import as_subscriber
from etabli.ops.scripted.script import follow_script
from etabli.protocol.private.pipe import Summary
from etabli.protocol.private.run_folder import Launch, Record, RunFolder
from etabli.protocol.run import Ending, Run
from etabli.supervisor.runs.adoption import find_runs
from tests.support.git import git, repository
from tests.support.images import png
from tests.support.scripts import ALLOW_BASH, ENDLESS, bash, hook, script, write
from tests.support.tab import RefusedError, texts
from tests.support.terminal import open_terminal
from tests.support.waiting import PATIENCE, until


def queue_of(state):
    return [each["text"] for each in state["queue"]]


@pytest.mark.parametrize("end", ["sleep", "shutdown", "power_cut"])
def test_it_wakes_with_all_that_it_had_and_nothing_restarts_unasked(service, tab, end):
    project, extra = repository(service, {"kept": "one\n"}), service.folder("extra")
    choices = {"mode": "acceptEdits", "model": "sonnet", "effort": "low", "extra_folders": [str(extra)]}
    run = tab.open(project, new_worktree=True, variables={"FLAVOUR": "walnut"}, **choices)
    cwd = tab.state(run)["run"]["cwd"]
    tab.turn(run, script(write(f"{cwd}/a")))
    model = service.last_asked()["model"]
    tab.send(run, script(bash("git tag first")))
    tab.request(run)
    service.until_stored(tab.state(run))
    queued = tab.send(run, "look", images=[tab.upload(png(4, 4))])
    tab.call("set_draft", run=run, text="half a thought")
    tab.call("set_title", run=run, title="  The   work ")
    before = tab.state(run)["run"]

    if end == "sleep":
        tab.call("sleep", run=run)
    elif end == "shutdown":
        service.signal(signal.SIGTERM)
        tab = service.start().tab()
    else:
        service.power_cut()
        # A slate is never synced to the disk, so a real power cut can lose it.
        for slate in service.state.glob("runs/*/record.slate"):
            slate.unlink()
        tab = service.start().tab()
    tab.row(
        run, asleep=True, outcome="interrupted", unread=True, was_asking=["Bash: git tag first"], queued=1
    )
    state = tab.state(tab.watch(run))
    assert (queue_of(state), state["draft"], state["run"]["title"]) == (
        ["look"],
        "half a thought",
        "The work",
    )
    assert len(texts(state, "prompt")) == 2
    assert (service.json("ls"), service.processes(run)) == ([], [])

    assert "messages waiting" in service.refused("worktree", "remove", cwd, "--force")

    assert tab.call("wake", run=run)["queue_paused"]
    assert (tab.state(run)["run"]["cli_pid"], queue_of(tab.state(run))) == (None, ["look"])
    tab.call("sleep", run=run)
    for each in (tab.post("continue", run=run), tab.post("continue", run=run)):
        tab.reply(each)
    state = tab.finish(run, queued)
    assert texts(state, "prompt")[2:] == ["Continue where you left off.", "look"]
    assert (texts(state)[-1], state["draft"]) == ("echo: look [1 images]", "half a thought")
    kept = (
        "session",
        "cwd",
        "worktree",
        "mode",
        "effort",
        "extra_folders",
        "title",
        "repository",
        "listed_at",
    )
    assert {key: state["run"][key] for key in kept} == {key: before[key] for key in kept}
    assert (service.last_asked()["model"], service.last_asked()["output_config"]["effort"]) == (
        model,
        "low",
    )
    prompt = tab.send(run, script(write(extra / "b"), bash("echo $FLAVOUR")))
    tab.answer(run)
    assert "walnut" in texts(tab.finish(run, prompt))[-1]
    assert [each["path"] for each in tab.call("list_changes", run=run)["files"]] == ["a"]
    tab.row(run, added=1, removed=0, repository=str(project), outcome="done")
    assert git(service, "tag") == ""
    until(lambda: not list(service.state.glob("runs/*/queued/*")))


def test_an_idle_run_falls_asleep_though_it_is_listed_and_followed_passively(instance):
    tab = instance.start("--idle-timeout", 0.5).tab()
    run = tab.open(instance.project)
    tab.turn(run, "one")
    tab.call("watch", run=run, passive=True)
    assert tab.row(run, asleep=True, state="ended", outcome="done")["ending"]["reason"] == "idle"
    assert texts(tab.turn(run, "two")) == ["echo: one", "echo: two"]


def test_choices_and_the_queue_change_while_it_sleeps_and_last(service, tab, run):
    tab.send(run, script(ENDLESS))
    edited, withdrawn = tab.send(run, "to edit"), tab.send(run, "to withdraw")
    session = tab.wait(run, texts)["run"]["session"]
    tab.call("sleep", run=run)
    tab.call("edit", run=run, prompt=edited, text="edited")
    tab.call("withdraw", run=run, prompt=withdrawn)
    service.run("set", run, "--title", "Mine", "--mode", "acceptEdits", "--model", "haiku")
    assert (queue_of(tab.state(run)), service.processes(run)) == (["edited"], [])
    until(lambda: tab.call("replay", session=session)["title"] == "Mine")
    service.power_cut()

    tab = service.start().tab()
    service.run("queue", run, "resume")
    state = tab.finish(tab.watch(run), edited)
    assert (texts(state)[-1], state["run"]["mode"], state["run"]["title"]) == (
        "echo: edited",
        "acceptEdits",
        "Mine",
    )
    assert "haiku" in service.last_asked()["model"]


def test_a_stopped_failed_or_archived_run_takes_no_message_until_it_is_asked_back(service, tab, run):
    first = tab.turn(run, "one")["last_turn"]["prompt"]
    tab.call("sleep", run=run)
    tab.call("stop", run=run)
    assert "has ended" in service.refused("send", run, "refused")
    assert tab.send(run, "one", prompt=first) == first
    os.kill(tab.call("wake", run=run)["worker_pid"], signal.SIGKILL)
    tab.row(run, state="failed", outcome="failed", asleep=False, unread=True)
    assert "has ended" in service.refused("send", run, "refused")
    service.run("wake", run)
    service.run("archive", run)
    assert (run in tab.listing, service.json("ls", "--all"), service.processes(run)) == (False, [], [])
    assert [each["run"] for each in service.json("ls", "--archived")] == [run]
    assert "unarchive" in service.refused("send", run, "refused")
    assert "unarchive" in service.refused("wake", run)
    service.run("unarchive", run)
    assert texts(tab.turn(run, "two"), "prompt") == ["one", "two"]


def test_each_outcome_and_what_it_does_to_the_queue(instance):
    instance.env = as_subscriber(instance.env)
    tab = instance.start("--request-timeout", 1).tab()
    run = tab.open(instance.project)
    assert (tab.row(run)["outcome"], instance.attempt("wait", run).returncode) == (None, 0)
    for step, outcome, status in [
        ({"text": "Shall I **go on?**"}, "asked", 3),
        (bash("touch a"), "expired", 1),
        ({"limit": 3600}, "limited", 1),
        ({"text": "All done."}, "done", 0),
    ]:
        tab.turn(run, script(step))
        assert instance.attempt("wait", run).returncode == status
        row = tab.row(run, outcome=outcome, unread=True)
        assert (row["resets_at"] is not None) == (outcome == "limited")
    tab.call("mark_seen", run=run, item="earlier", as_of=row["active_at"] - 1)
    tab.row(run, unread=True, seen="earlier")
    tab.call("sleep", run=run)
    instance.tab().call("mark_seen", run=run, item="last", as_of=row["active_at"])
    tab.row(run, unread=False, seen="last", outcome="done")

    # The model fails the turn only once a message is queued behind it.
    is_queued = threading.Event()
    instance.model.author = lambda turn: is_queued.wait(PATIENCE) and follow_script(turn)
    tab.send(run, script({"status": 400}))
    held = tab.send(run, "held")
    is_queued.set()
    tab.row(run, outcome="error", queue_paused=True, state="ready")
    assert queue_of(tab.state(run)) == ["held"]
    assert instance.run("send", run, "go on", "--wait") == "echo: go on"
    assert texts(tab.finish(run, held))[-2:] == ["echo: held", "echo: go on"]
    tab.send(run, script(ENDLESS))
    assert "still at work" in instance.refused("wait", run, "--timeout", 0.5)
    tab.call("interrupt", run=run)
    tab.row(run, outcome="interrupted", unread=False)


def test_a_copy_of_a_runs_folder_is_not_taken_for_that_run(tmp_path):
    run = Run(run="abc", cwd="/", opened_at=0, ending=Ending("idle", 0), asleep=True)
    record = Record(launch=Launch(idle_timeout=1, request_timeout=1), summary=Summary(run), registry="/")
    for name in ("abc", "old-abc"):
        (folder := RunFolder(tmp_path / name)).path.mkdir()
        folder.record.write_bytes(msgspec.json.encode(record))
        folder.log.touch()
    found = [each.record.summary.run for each in find_runs(SimpleNamespace(folder=tmp_path))]
    assert sorted((each.run, each.asleep) for each in found) == [("abc", True), ("old-abc", False)]


def test_a_lost_folder_transcript_or_record_costs_that_run_alone(service, tab):
    runs = [tab.open(service.folder(name)) for name in ("moved", "forgotten", "torn", "gained", "whole")]
    moved, forgotten, torn, gained, whole = runs
    sessions = [tab.turn(run, "one")["run"]["session"] for run in runs]
    service.signal(signal.SIGTERM)
    shutil.move(service.home / "moved", service.home / "elsewhere")
    service.transcript(sessions[1]).unlink()
    (service.state / "runs" / torn / "record.json").write_text('{"version":2,"laun')
    service.settings({"hooks": hook("UserPromptSubmit", "touch hook-ran")}, service.home / "gained")
    tab = service.start().tab()

    for run, code, words in [
        (moved, "folder_missing", "--folder"),
        (forgotten, "unknown_session", "--anew"),
        (torn, "record_damaged", "history"),
    ]:
        shown = service.run("show", run)
        assert ("echo: one" in shown, words in shown, tab.row(run)["obstacle"]["code"]) == (True, True, code)
        assert words in service.refused("send", run, "refused")
        with pytest.raises(RefusedError) as refusal:
            tab.send(run, "refused")
        assert (refusal.value.code, tab.call("show", run=run)["queue"]) == (code, [])
    assert "--trust" in service.refused("send", gained, "refused")
    assert not (service.home / "gained" / "hook-ran").exists()

    service.run("wake", moved, "--folder", service.home / "elsewhere")
    service.run("wake", forgotten, "--anew")
    service.run("wake", gained, "--trust")
    service.run("archive", torn)
    for run, prompts in [(moved, ["one"]), (forgotten, []), (gained, ["one"]), (whole, ["one"])]:
        state = tab.turn(tab.watch(run), "two")
        assert (texts(state, "prompt"), state["run"]["obstacle"]) == ([*prompts, "two"], None)
    assert tab.listing.keys() == {moved, forgotten, gained, whole}


def test_a_record_that_cannot_be_read_is_never_written_over(service, tab, run):
    tab.turn(run, "one")
    tab.call("sleep", run=run)
    record = service.state / "runs" / run / "record.json"
    record.write_text(later := record.read_text().replace('"version":2', '"version":3'))
    tab.call("mark_seen", run=run, item="last")
    for command in (["send", run, "two"], ["set", run, "--title", "Mine"], ["wake", run]):
        assert "record.json" in service.refused(*command)
    assert record.read_text() == later
    service.run("archive", run)
    assert record.with_name("record.damaged").read_text() == later


def test_a_sleeper_refuses_what_a_full_disk_cannot_keep(instance):
    disk = instance.small_disk(instance.state)
    tab = instance.start("--max-sessions", 1).tab()
    tab.call("sleep", run=(run := tab.open(instance.project)))
    tab.send(tab.open(instance.project), script(ENDLESS))
    with disk.full():
        for type in ("set_draft", "send"):
            with pytest.raises(RefusedError, match="No space left"):
                tab.call(type, run=run, text="refused")
    tab.send(run, "kept")
    assert (queue_of(tab.state(run)), tab.state(run)["draft"]) == (["kept"], "")


def test_a_message_that_has_lost_its_images_does_not_go_without_a_word(service, tab, run):
    tab.send(run, script(ENDLESS))
    queued = tab.send(run, "look", images=[tab.upload(png(4, 4))])
    tab.wait(run, texts)
    tab.call("sleep", run=run)
    (service.state / "runs" / run / "queued" / queued).unlink()
    tab.call("resume_queue", run=run)
    state = tab.wait(run, lambda state: state["alert"])
    assert (state["alert"]["code"], state["run"]["queue_paused"]) == ("images_lost", True)


def test_consent_to_one_folder_is_none_to_the_folder_that_a_run_wakes_in(service, tab):
    repository(service, {"kept": "one\n"})
    run = service.run("open", service.project, "--trust", "--new-worktree")
    tab.call("sleep", run=run)
    service.settings({"hooks": hook("UserPromptSubmit", "touch hook-ran")}, other := service.folder("other"))
    assert "--trust" in service.refused("wake", run, "--folder", other)
    service.run("wake", run, "--folder", other, "--trust")
    tab.turn(tab.watch(run), "one")
    assert (other / "hook-ran").exists()


def test_a_sleeper_shows_what_was_said_elsewhere_and_never_becomes_a_second_writer(
    service, tab, run, other_service
):
    session = tab.turn(run, "one")["run"]["session"]
    tab.call("sleep", run=run)
    other = other_service.tab()
    other.turn(elsewhere := other.open(service.project, resume=session), "two")
    until(lambda: texts(tab.call("show", run=run)) == ["echo: one", "echo: two"])
    assert "another Claude Code" in service.refused("send", run, "refused")
    other.call("stop", run=elsewhere)
    assert texts(tab.turn(run, "three"), "prompt") == ["one", "two", "three"]


def test_a_successor_takes_the_place_the_queue_and_the_choices(service, tab):
    service.settings(ALLOW_BASH)
    run = tab.open(service.project, effort="low", variables={"FLAVOUR": "walnut"})
    tab.turn(run, "one")
    tab.call("set_title", run=run, title="The work")
    cut = tab.send(run, script(ENDLESS))
    queued = tab.send(run, script(bash("echo $FLAVOUR")))
    tab.wait(run, lambda state: len(texts(state)) == 2)
    tab.call("set_draft", run=run, text="typed")
    before = tab.call("sleep", run=run)

    rewound = tab.watch(tab.call("rewind", run=run, prompt=cut)["run"])
    kept = {key: before[key] for key in ("work", "listed_at", "title", "effort", "variables", "queued")}
    tab.row(rewound, **kept, queue_paused=True, has_draft=True)
    old = tab.call("show", run=run)
    assert (list(tab.listing), old["run"]["successor"], old["queue"]) == ([rewound], rewound, [])
    assert rewound in service.refused("send", run, "refused")
    tab.call("resume_queue", run=rewound)
    state = tab.finish(rewound, queued)
    assert "walnut" in texts(state)[-1]

    tab.call("stop", run=rewound)
    resumed = tab.open(service.project, resume=state["run"]["session"])
    tab.row(resumed, work=run, title="The work", effort="low", variables=["FLAVOUR"])
    service.power_cut()
    tab = service.start().tab()
    assert tab.call("wake", run=run)["run"] == resumed
    assert [each["run"] for each in service.json("ls", "--all")] == [resumed]


def test_a_rewind_keeps_the_model_that_was_chosen_since(service, tab, run):
    tab.turn(run, "one")
    tab.call("set_model", run=run, model="haiku")
    second = tab.turn(run, "two")["last_turn"]["prompt"]
    tab.turn(tab.watch(tab.call("rewind", run=run, prompt=second)["run"]), "instead")
    assert "haiku" in service.last_asked()["model"]


def test_a_run_takes_no_change_while_its_successor_opens(service, tab, run):
    session = tab.turn(run, "one")["run"]["session"]
    tab.call("sleep", run=run)
    parent = service.fork_parent()
    parent.suspend()
    opening = tab.post("open", folder=str(service.project), resume=session)
    until(lambda: len(list(service.state.glob("runs/*"))) == 2)
    changes = [tab.post("set_draft", run=run, text="late"), tab.post("wake", run=run)]
    tab.call("ping")
    parent.resume()
    for change, sentence in zip(changes, ("has ended", "goes on as"), strict=True):
        with pytest.raises(RefusedError, match=sentence):
            tab.reply(change)
    assert [each["run"] for each in service.json("ls", "--all")] == [tab.reply(opening)["run"]]


def test_a_terminal_wakes_as_one_and_what_was_typed_there_is_a_draft(service, tab):
    run, screen = open_terminal(service, tab)
    tab.turn(run, "one")
    screen.draft("half typed")
    tab.call("sleep", run=run)
    state = tab.turn(run, "two")
    assert (texts(state, "prompt"), state["draft"], state["queue"]) == (["one", "two"], "half typed", [])
    assert "screen" in state["run"]["capabilities"]


def test_a_change_is_told_in_a_few_fields_and_a_start_that_is_sent_twice_opens_one_run(service, tab):
    repository(service, {"kept": "one\n"})
    tab.call("watch_listing")
    start = {"folder": str(service.project), "text": "Répare l'accès, vite!", "new_worktree": True}
    start["prompt"] = str(uuid.uuid4())
    first, second = map(tab.reply, [tab.post("start", **start), tab.post("start", **start)])
    run = first["run"]
    assert (second["run"], first["title"], first["worktree"]) == (
        run,
        start["text"],
        f"repare-l-acces-vite-{run[:4]}",
    )
    tab.row(run, outcome="done")
    assert texts(tab.call("show", run=run), "prompt") == [start["text"]]
    assert list(tab.listing.values()) == tab.call("list_runs", which="all")

    told = []
    tab.on_event = told.append
    tab.call("set_mode", run=run, mode="plan")
    assert [each for each in told if each["type"] != "reply"] == [
        {"type": "listing_changed", "added": [], "changed": {run: {"mode": "plan"}}, "removed": []}
    ]
    for flags, cause in [
        (["--env", "HOME=/x"], "HOME"),
        (["--env", "1=x"], "variable"),
        (["--add-dir", "nowhere"], "nowhere"),
    ]:
        assert cause in service.refused("run", service.project, "hello", *flags)
    assert "empty" in service.refused("run", service.project, " ")
    assert len(service.json("ls", "--all")) == 1


def test_a_question_for_the_agent_that_meets_a_stop_does_not_wake_the_run(service, tab):
    """A tab that has just loaded asks for the models by itself."""
    run = tab.open(service.project)
    tab.turn(run, "hello")
    stopping, listing = tab.post("stop", run=run), tab.post("list_models", run=run)
    with pytest.raises(RefusedError, match="has ended"):
        tab.reply(listing)
    tab.reply(stopping)
    tab.row(run, state="ended", asleep=False, worker_pid=None)
