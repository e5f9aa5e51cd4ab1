"""The release writes each of its stored formats, and the present code reads it."""

import json
import os
import signal

import pytest

from tests.support import transcripts
from tests.support.git import repository
from tests.support.push import PushService
from tests.support.scripts import bash, hook, script, write
from tests.support.tab import texts
from tests.support.terminal import open_terminal
from tests.support.waiting import until
from tests.upgrade.steps import assert_kept, leave_waiting, serve_with_present_code


def test_ended_runs_keep_their_thread_their_queue_and_their_cause(service, tab):
    stopped, failed = tab.open(service.project), tab.open(service.project)
    terminal, _ = open_terminal(service, tab, service.folder("other"))
    for run in (stopped, failed, terminal):
        leave_waiting(service, tab, run)
    os.kill(tab.state(failed)["run"]["worker_pid"], signal.SIGKILL)
    tab.wait(failed, lambda state: state["run"]["ending"])
    tab.call("stop", run=stopped)
    service.signal(signal.SIGTERM)
    tab = service.start().tab()
    released = [tab.call("show", run=run) for run in (stopped, failed, terminal)]
    assert [state["run"]["ending"]["reason"] for state in released] == ["stopped", "worker_died", "shutdown"]
    assert [[prompt["text"] for prompt in state["queue"]] for state in released] == [["queued"]] * 3

    tab = serve_with_present_code(service)
    present = [tab.call("show", run=run) for run in (stopped, failed, terminal)]
    assert_kept(present, released)
    assert [state["run"]["driver"] for state in present] == ["claude-sdk", "claude-sdk", "claude-terminal"]
    tab.call("watch_runs")
    listed = until(lambda: [event for event in tab.events if event["type"] == "runs"])[0]
    assert (listed["runs"], [run["run"] for run in listed["ended"]]) == ([], [terminal, stopped, failed])

    rows = [tab.row(run, queue_paused=True) for run in (stopped, failed, terminal)]
    assert [(row["asleep"], row["outcome"]) for row in rows] == [
        (False, None),
        (False, "failed"),
        (True, None),
    ]
    for run, state in zip((stopped, failed, terminal), released, strict=True):
        tab.call("wake", run=tab.watch(run))
        said = texts(tab.turn(run, "again"))
        assert (said[0], said[-2:]) == ("echo: walnut", ["echo: queued", "echo: again"])
        assert tab.state(run)["run"]["session"] == state["run"]["session"]
        assert json.loads((service.state / "runs" / run / "record.json").read_text())["version"] == 2


def test_a_run_whose_transcript_was_since_deleted_says_so(service, tab, run):
    session = tab.turn(run, "one")["run"]["session"]
    tab = serve_with_present_code(service, signal.SIGTERM)
    service.transcript(session).unlink()
    assert tab.call("show", run=run)["run"]["obstacle"]["code"] == "unknown_session"


def test_a_moved_run_leads_to_its_successor_and_a_worktree_to_its_repository(service, tab):
    project = repository(service, {"kept": "one\n"})
    run = tab.open(project, worktree="fix")
    tab.turn(run, "one")
    rewound = tab.call("rewind", run=run, prompt=tab.turn(run, "two")["last_turn"]["prompt"])["run"]

    tab = serve_with_present_code(service, signal.SIGTERM)
    tab.row(rewound, repository=str(project), asleep=True)
    assert (list(tab.listing), tab.call("show", run=run)["run"]["successor"]) == ([rewound], rewound)
    tab.call("set_limits", run=rewound, budget=50, continue_after_limit=True)
    assert texts(tab.turn(tab.watch(rewound), "instead"), "prompt") == ["one", "instead"]


def test_a_run_that_died_with_the_released_service_is_told_as_failed_with_its_queue(service, tab, run):
    leave_waiting(service, tab, run)
    worker = tab.state(run)["run"]["worker_pid"]
    until(lambda: "queued" in (service.state / "runs" / run / "record.json").read_text())
    service.signal(signal.SIGKILL)
    os.kill(worker, signal.SIGKILL)
    until(lambda: not service.processes())

    tab = serve_with_present_code(service)
    state = tab.wait(tab.watch(run), lambda state: state["run"]["ending"])
    assert (state["run"]["ending"]["reason"], state["queue"][-1]["text"]) == ("worker_died", "queued")
    assert texts(state)[0] == "echo: walnut"


def test_decisions_come_back_with_their_session_and_new_ones_join_them(service, tab, run):
    prompt = tab.send(run, script(write(service.project / "a"), bash("touch b")))
    tab.answer(run)
    tab.wait(run, lambda state: [each["tool"] for each in state["requests"]] == ["Bash"])
    tab.answer(run, "deny", message="Not that")
    session = tab.finish(run, prompt)["run"]["session"]
    tab.call("stop", run=run)
    released = service.json("replay", session)
    assert [each["answer"] for each in released["decisions"]] == ["allow", "deny"]

    tab = serve_with_present_code(service)
    assert_kept(service.json("replay", session), released)
    resumed = tab.open(service.project, resume=session)
    prompt = tab.send(resumed, script(bash("touch c")))
    tab.answer(resumed)
    *earlier, latest = tab.finish(resumed, prompt)["decisions"]
    assert_kept(earlier, released["decisions"])
    assert latest["text"] == "touch c"


def test_browsers_stay_signed_in_and_devices_stay_paired_and_subscribed(service, tab):
    secret = service.secret
    welcome = service.tab(secret="", pair=tab.call("start_pairing")["code"], device="Phone").welcome
    with PushService() as push:
        key = tab.call("push_key")
        phone = service.tab(secret=welcome["credential"])
        phone.call("subscribe", **push.subscription("phone"), titles={"test": "Essai"})

        tab = serve_with_present_code(service)
        assert (service.secret, tab.call("push_key")) == (secret, key)
        phone = service.tab(secret=welcome["credential"])
        assert phone.welcome["device"] == welcome["device"]
        assert [(each["name"], each["pushed"]) for each in tab.call("list_devices")] == [("Phone", True)]
        phone.call("test_notification", endpoint=f"{push.url}/phone")
        assert [message["title"] for message in push.messages("phone")] == ["Essai"]


def test_settings_that_the_release_took_still_hold(service):
    (service.state / "config.toml").write_text(
        """
        host = "127.0.0.1"
        port = 0
        no-browser = true
        max_sessions = 3
        idle_timeout = 7200
        request_timeout = 60.5
        cli_path = "~/claude"
        public_url = "http://localhost:8080/etabli"
        notify_command = ["touch", "notified"]
        notify_details = true
        """
    )
    service.run("reload")
    assert service.tab().welcome["max_runs"] == 3

    tab = serve_with_present_code(service)
    assert (tab.welcome["max_runs"], tab.welcome["notifies"]) == (3, True)
    assert tab.call("start_pairing")["url"].startswith("http://localhost:8080/etabli/#pair=")


def test_consent_holds_where_the_release_remembered_it_and_nowhere_else(service, tab):
    remembered, once = service.folder("remembered"), service.folder("once")
    for folder in (remembered, once):
        service.settings({"hooks": hook("UserPromptSubmit", "touch hook-ran")}, folder)
    tab.call("stop", run=open_terminal(service, tab, remembered)[0])
    tab.call("stop", run=tab.open(once, trust=True))

    tab = serve_with_present_code(service)
    tab.turn(tab.open(remembered), "hello")
    assert (remembered / "hook-ran").exists()
    assert "--trust" in service.refused("open", once)


@pytest.mark.parametrize("command", [("search", "question"), ("usage",)], ids=["search", "usage"])
def test_the_history_gives_the_same_answers_over_the_released_index(service, command):
    transcripts.store(service, transcripts.chat(3))
    released = service.json(*command)
    assert released["messages"] if command == ("usage",) else released
    assert list(service.state.glob("history-*.db"))

    tab = serve_with_present_code(service)
    assert_kept(service.json(*command), released)
    assert (
        until(lambda: tab.call("list_sessions", cwd="/work")["sessions"])[0]["session"] == transcripts.SESSION
    )
    assert len(list(service.state.glob("history-*.db"))) == 1
