"""What every driver promises, whatever its capabilities."""

import os
import signal
import uuid

import pytest

from etabli.protocol.drivers import CAPABILITIES
from tests.drivers.subjects import on_claude
from tests.support.scripts import ENDLESS, bash, question, script, tool, write
from tests.support.tab import RefusedError, texts, tools
from tests.support.waiting import until


def test_a_run_names_its_driver_answers_and_changes_its_mode(service, tab, run, driver):
    (listed,) = tab.call("list_runs")
    offer = next(each for each in tab.call("list_agents") if each["name"] == listed["agent"])
    promised = offer["capabilities"] if offer["driver"] == driver else list(CAPABILITIES[driver])
    assert (listed["driver"], listed["capabilities"]) == (driver, promised)
    state = tab.turn(run, "hello")
    assert (texts(state, "prompt", "text"), state["last_turn"]["result"]) == (
        ["hello", "echo: hello"],
        "done",
    )
    tab.wait(run, lambda state: state["run"]["state"] == "ready")
    assert tab.call("set_mode", run=run, mode="acceptEdits") == {"mode": "acceptEdits"}
    state = tab.turn(run, script(write(service.project / "a")))
    assert (state["run"]["mode"], state["decisions"]) == ("acceptEdits", [])
    assert (service.project / "a").exists()


def test_messages_sent_during_a_turn_wait_can_be_changed_and_run_in_order(service, tab, run):
    first = tab.send(run, script(write(service.project / "a")))
    tab.request(run)
    second, third, fourth = (tab.send(run, text) for text in ("second", "third", "fourth"))
    tab.call("edit", run=run, prompt=second, text="second, edited")
    tab.call("withdraw", run=run, prompt=third)
    assert [prompt["text"] for prompt in service.json("show", run)["queue"]] == ["second, edited", "fourth"]
    with pytest.raises(RefusedError, match="already left the queue"):
        tab.call("withdraw", run=run, prompt=first)
    tab.answer(run)
    assert texts(tab.finish(run, fourth))[1:] == ["echo: second, edited", "echo: fourth"]


def test_a_retry_is_delivered_once(tab, run):
    prompt = str(uuid.uuid4())
    assert [tab.send(run, "once", prompt=prompt) for _ in range(2)] == [prompt, prompt]
    tab.finish(run, prompt)
    tab.send(run, "once", prompt=prompt)
    assert texts(tab.turn(run, "next"), "prompt") == ["once", "next"]


def test_nothing_is_written_until_allowed_and_the_first_answer_wins(service, tab, run):
    file = service.project / "a"
    prompt = tab.send(run, script(write(file)))
    request = tab.request(run)
    assert (request["input"][request["target"]], tab.state(run)["run"]["state"]) == (str(file), "waiting")
    assert not file.exists()
    answers = [
        tab.post("answer", run=run, request=request["id"], decision=each) for each in ("allow", "deny")
    ]
    assert [tab.reply(id)["accepted"] for id in answers] == [True, False]
    assert tab.finish(run, prompt)["run"]["mode"] == "default"
    assert file.read_text() == "written\n"


@on_claude
def test_a_question_needs_its_answer_which_reaches_the_agent(tab, run):
    prompt = tab.send(
        run, script(tool("AskUserQuestion", questions=[question("Wood?", "Wood", "Oak", "Ash")]))
    )
    assert tab.request(run)["kind"] == "question"
    with pytest.raises(RefusedError, match="needs answers"):
        tab.answer(run)
    tab.answer(run, answers={"Wood?": "Ash"})
    assert '"Wood?"="Ash"' in tools(tab.finish(run, prompt))[0]["result"]


def test_an_interrupt_ends_the_turn_and_a_held_message_goes_once_released(tab, run):
    endless = tab.send(run, script(ENDLESS))
    tab.wait(run, lambda state: state["turn"])
    queued = tab.send(run, "next")
    tab.call("hold", run=run, prompt=queued)
    tab.call("interrupt", run=run, turn=endless)
    assert tab.finish(run, endless)["last_turn"]["result"] == "interrupted"
    tab.call("release", run=run, prompt=queued)
    assert texts(tab.finish(run, queued))[-1].endswith("next")


def test_an_interrupt_withdraws_the_request_and_a_late_answer_is_no_error(service, tab, run):
    prompt = tab.send(run, script(write(service.project / "a")))
    request = tab.request(run)
    tab.call("interrupt", run=run)
    assert tab.finish(run, prompt)["requests"] == []
    assert tab.call("answer", run=run, request=request["id"], decision="allow") == {"accepted": False}
    assert not (service.project / "a").exists()


def test_a_stop_settles_the_request_and_keeps_the_queue_and_the_session_resumes(service, tab, run, open_run):
    tab.turn(run, "walnut")
    tab.send(run, script(write(service.project / "a")))
    request = tab.request(run)
    tab.send(run, "never sent")
    ended = tab.call("stop", run=run)
    assert (ended["state"], ended["ending"]["reason"]) == ("ended", "stopped")
    assert (service.processes(run), service.registry_files()) == ([], [])
    state = tab.state(run)
    assert (state["requests"], [prompt["text"] for prompt in state["queue"]]) == ([], ["never sent"])
    assert tab.call("answer", run=run, request=request["id"], decision="allow") == {"accepted": False}
    with pytest.raises(RefusedError, match="has ended"):
        tab.send(run, "more")

    resumed = open_run(tab, resume=ended["session"])
    state = tab.turn(resumed, "again")
    prompts = texts(state, "prompt")
    assert (state["run"]["session"], prompts[0], prompts[2:]) == (ended["session"], "walnut", ["again"])
    assert "walnut" in str(service.last_asked()["messages"])
    assert not (service.project / "a").exists()


@pytest.mark.parametrize(("victim", "reason"), [("worker_pid", "worker_died"), ("cli_pid", "cli_died")])
def test_a_death_fails_the_run_and_leaves_nothing(service, tab, run, victim, reason):
    tab.send(run, script(bash("touch a; sleep 600")))
    tab.answer(run)
    until(lambda: ["sleep", "600"] in [process.command for process in service.processes(run)])
    state = tab.state(run)
    os.kill(state["run"][victim], signal.SIGKILL)
    failed = tab.wait(run, lambda state: state["run"]["ending"])["run"]
    assert (failed["state"], failed["ending"]["reason"]) == ("failed", reason)
    until(lambda: not service.processes(run))
    assert service.registry_files() == []


def test_the_next_supervisor_adopts_the_run_with_its_request_and_its_queue(service, tab, run):
    tab.send(run, script(write(service.project / "a")))
    request = tab.request(run)
    queued = tab.send(run, "queued")
    service.signal(signal.SIGKILL)
    tab = service.start().tab()
    assert tab.request(tab.watch(run))["id"] == request["id"]
    tab.answer(run)
    assert texts(tab.finish(run, queued))[-1] == "echo: queued"
    assert (service.project / "a").exists()


def test_a_name_that_is_nearly_the_driver_s_is_refused(service, tab, driver):
    with pytest.raises(RefusedError, match=f"no driver is named {driver}s"):
        tab.call("open", folder=str(service.project), driver=f"{driver}s")
