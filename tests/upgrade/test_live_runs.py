"""The present supervisor adopts the release's workers, which go on running the released code."""

import os
import signal

import pytest

from tests.support.git import repository
from tests.support.images import png
from tests.support.scripts import ALLOW_BASH, ENDLESS, bash, script
from tests.support.tab import RefusedError, texts
from tests.support.terminal import Screen, open_terminal
from tests.support.waiting import until
from tests.upgrade.steps import assert_kept, leave_waiting, serve_with_present_code


def adopt(service, tab, run, ending=signal.SIGHUP):
    """Gives a tab of the present service that watches the run, which must be as it was."""
    before = tab.state(run)
    tab = serve_with_present_code(service, ending)
    after = tab.state(tab.watch(run))
    assert after["run"]["worker_pid"] == before["run"]["worker_pid"]
    assert_kept(after["queue"], before["queue"])
    # A terminal's request can still gain details, such as its call, from the transcript.
    assert [each["id"] for each in after["requests"]] == [each["id"] for each in before["requests"]]
    return tab


def test_an_sdk_run_goes_on_from_its_request_and_its_queue_to_its_stop(service, tab):
    run = tab.open(repository(service, {"kept": "one\n"}))
    queued = leave_waiting(service, tab, run)
    withdrawn = tab.send(run, "withdrawn")

    tab = adopt(service, tab, run, signal.SIGKILL)
    (listed,) = tab.call("list_runs")
    assert (listed["state"], listed["driver"], listed["trouble"]) == ("waiting", "claude-sdk", None)
    tab.call("edit", run=run, prompt=queued, text="edited")
    tab.call("withdraw", run=run, prompt=withdrawn)
    assert tab.answer(run) == {"accepted": True}
    assert texts(tab.finish(run, queued))[-1] == "echo: edited"
    changes = tab.call("list_changes", run=run)["files"]
    assert [(each["path"], each["status"]) for each in changes] == [("a", "added")]
    assert texts(tab.turn(run, "look", images=[tab.upload(png(4, 4))]))[-1] == "echo: look [1 images]"
    assert tab.call("set_mode", run=run, mode="plan") == {"mode": "plan"}
    assert tab.call("rename", session=listed["session"], title="Mine") == {"title": "Mine"}
    assert tab.call("list_commands", run=run)
    endless = tab.send(run, script(ENDLESS))
    tab.call("interrupt", run=run, turn=endless)
    assert tab.finish(run, endless)["last_turn"]["result"] == "interrupted"
    assert service.json("show", run)["outcome"] == tab.row(run)["outcome"] == "interrupted"
    ending = tab.call("stop", run=run)["ending"]
    assert (ending["reason"], ending["step"]) == ("stopped", "close")
    assert (service.processes(run), service.registry_files()) == ([], [])
    assert texts(tab.call("show", run=run))[0] == "echo: walnut"
    assert "steer" in tab.call("wake", run=run)["capabilities"]
    assert (texts(state := tab.turn(run, "again"))[-1], state["run"]["mode"]) == ("echo: again", "plan")


def test_a_terminal_run_keeps_its_screen_its_dialog_and_its_keyboard(service, tab):
    run, _ = open_terminal(service, tab)
    queued = leave_waiting(service, tab, run)

    tab = adopt(service, tab, run)
    assert "screen" in tab.call("list_runs")[0]["capabilities"]
    screen = Screen(service, run)
    screen.shows("Create file")
    assert tab.answer(run) == {"accepted": True}
    assert texts(tab.finish(run, queued))[-1] == "echo: queued"
    assert (service.project / "a").exists()
    screen.draft("typed")
    screen.press_until("\r", lambda: screen.has("echo: typed"))
    assert tab.call("stop", run=run)["ending"]["reason"] == "stopped"
    assert (service.processes(run), service.registry_files()) == ([], [])


def test_a_command_that_the_released_worker_does_not_know_is_refused_and_harms_nothing(service, tab, run):
    queued = leave_waiting(service, tab, run)

    tab = adopt(service, tab, run)
    with pytest.raises(RefusedError):
        tab.call("hold", run=run, prompt=queued)
    tab.answer(run)
    assert texts(tab.finish(run, queued))[-1] == "echo: queued"


def test_a_released_run_hands_its_session_and_its_baseline_to_a_present_one(service, tab):
    run = tab.open(repository(service, {"kept": "one\n"}))
    queued = leave_waiting(service, tab, run)
    tab.answer(run)
    tab.finish(run, queued)

    tab = adopt(service, tab, run)
    rewound = tab.watch(tab.call("rewind", run=run, prompt=queued)["run"])
    assert tab.state(run)["run"]["ending"]["reason"] == "rewound"
    prompts = texts(tab.turn(rewound, "instead"), "prompt")
    assert (prompts[0], prompts[2:]) == ("walnut", ["instead"])
    assert [each["path"] for each in tab.call("list_changes", run=rewound)["files"]] == ["a"]


def test_the_death_of_an_adopted_worker_leaves_nothing(service, tab, run):
    service.settings(ALLOW_BASH)
    worker = tab.turn(run, script(bash("sleep 600", run_in_background=True)))["run"]["worker_pid"]

    tab = adopt(service, tab, run)
    os.kill(worker, signal.SIGKILL)
    assert tab.wait(run, lambda state: state["run"]["ending"])["run"]["ending"]["reason"] == "worker_died"
    until(lambda: not service.processes(run) and not service.registry_files())
