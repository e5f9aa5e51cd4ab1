"""A steer reaches the agent once, whatever becomes of the turn that it was meant for."""

import os
import signal

from tests.drivers.subjects import on_the_sdk
from tests.support.scripts import ALLOW_BASH, bash, gate, script
from tests.support.tab import texts

pytestmark = on_the_sdk


def steered_at_a_gate(tab, run, text):
    tab.send(run, script(bash(gate("never"))))
    tab.wait(run, lambda state: state["turn"] and state["turn"]["tools"])
    steer = tab.send(run, text, steer=True)
    tab.wait(run, lambda state: state["queue"][0]["sending"])
    return steer


def words(state):
    return [text for text in texts(state, "prompt") if not text.startswith("SCRIPT")]


def test_it_outlives_an_interrupt_a_turn_without_tools_and_its_worker(service, tab, open_run):
    service.settings(ALLOW_BASH)
    run = open_run(tab)
    steer = steered_at_a_gate(tab, run, "Despite the interrupt")
    tab.call("interrupt", run=run)
    tab.finish(run, steer)

    tab.send(run, script({"stream": 40, "rate": 20}))
    tab.wait(run, lambda state: state["turn"] and state["turn"]["phase"] == "writing")
    tab.turn(run, "Too late", steer=True)

    steer = steered_at_a_gate(tab, run, "Despite the crash")
    service.until_stored(tab.state(run))
    os.kill(tab.state(run)["run"]["worker_pid"], signal.SIGKILL)
    state = tab.wait(run, lambda state: state["run"]["ending"])
    assert [(each["id"], each["steer"]) for each in state["queue"]] == [(steer, False)]
    tab.call("wake", run=run)
    tab.call("resume_queue", run=run)
    state = tab.finish(run, steer)
    tab.call("stop", run=run)
    stored = tab.call("replay", session=state["run"]["session"])
    assert words(state) == words(stored) == ["Despite the interrupt", "Too late", "Despite the crash"]


def test_the_command_steers_with_a_file_and_waits_for_the_turn_that_takes_it(service, tab, open_run):
    service.settings(ALLOW_BASH)
    run, file = open_run(tab), service.home / "trace.log"
    assert "trace.log" in service.refused("send", run, "Look", "--file", file)
    file.write_text("line 1")
    tab.send(run, script(bash(gate("go"))))
    tab.wait(run, lambda state: state["turn"] and state["turn"]["tools"])
    sending = service.spawn("send", run, "Left", "--steer", "--file", file, "--wait")
    tab.wait(run, lambda state: state["queue"] and state["queue"][0]["sending"])
    (service.project / "go").touch()
    answer = sending.communicate()[0].decode().strip()
    (kept,) = service.state.rglob("trace.log")
    assert (answer, sending.returncode) == (f"echo: Left\n\nAttached file: {kept}", 0)
    assert kept.read_text() == "line 1"
