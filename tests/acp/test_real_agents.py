"""The driver on each real agent, through the service."""

import pytest

from tests.support.scripts import ENDLESS, bash, script
from tests.support.tab import texts, tools
from tests.support.waiting import until

AGENTS = [
    "codex",
    pytest.param("opencode", marks=pytest.mark.long),
    pytest.param("gemini", marks=pytest.mark.long),
]


def is_sleeping(service, run):
    return ["sleep", "600"] in [process.command for process in service.processes(run)]


@pytest.mark.parametrize("agent", AGENTS)
def test_a_session_from_its_first_request_to_its_waking(agents, service, tab, agent):
    run = tab.open(service.project, agent=agent)
    prompt = tab.send(run, script({"text": "Walnut"} | bash("touch a; echo made"), {"text": "Done"}))
    request = tab.request(run)
    assert (request["tool"], request["input"]["command"]) == ("Bash", "touch a; echo made")
    assert not (service.project / "a").exists()
    tab.answer(run)
    state = tab.finish(run, prompt)
    (call,) = tools(state)
    assert (call["id"], call["failed"], "made" in call["result"]) == (request["call"], False, True)
    assert (texts(state), state["last_turn"]["result"]) == (["Walnut", "Done"], "done")
    assert (service.project / "a").exists()

    prompt = tab.send(run, script(bash("touch b"), {"text": "Understood"}))
    tab.answer(run, "deny")
    state = tab.finish(run, prompt)
    assert (tools(state)[-1]["stopped"], state["last_turn"]["result"]) == ("denied", "done")

    prompt = tab.send(run, script(bash("sleep 600")))
    tab.answer(run)
    until(lambda: is_sleeping(service, run))
    tab.call("interrupt", run=run)
    state = tab.finish(run, prompt)
    assert (tools(state)[-1]["stopped"], state["background"]) == ("interrupted", [])
    until(lambda: not is_sleeping(service, run))

    prompt = tab.send(run, script(ENDLESS))
    tab.wait(run, lambda state: state["thread"][-1].get("streaming"))
    tab.call("interrupt", run=run)
    state = tab.finish(run, prompt)
    assert (state["last_turn"]["result"], state["thread"][-1]["code"]) == ("interrupted", "interrupted")

    other = next(
        each["value"]
        for each in tab.call("list_models", run=run)[1:]
        if each["value"] != state["run"]["model"]
    )
    tab.call("set_model", run=run, model=other)
    assert tab.call("list_commands", run=run)
    ended = tab.call("stop", run=run)
    assert (ended["model"], service.processes(run)) == (other, [])

    resumed = tab.open(service.project, resume=ended["session"])
    after = tab.turn(resumed, "again")
    assert after["thread"][: len(state["thread"])] == state["thread"]
    assert texts(after, "text", "tool")[:-1] == texts(state, "text", "tool")
    assert (after["thread"][-1]["text"][-5:], after["run"]["model"]) == ("again", other)
    assert "Walnut" in str(service.last_asked()["messages"])
    assert not (service.project / "b").exists()
