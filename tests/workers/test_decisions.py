"""The record of how each request was answered, on the real CLI."""

from tests.support.scripts import agent, bash, script
from tests.support.terminal import BOTH_WAYS, open_terminal
from tests.support.waiting import until


def outline(decisions):
    return [(each["text"], each["answer"], each["message"], each["device"]) for each in decisions]


def test_decisions_are_the_same_live_ended_resumed_forked_and_in_replay(service, run):
    tab = service.tab(device="Desk")
    prompt = tab.send(tab.watch(run), script(bash("touch a"), bash("touch b")))
    tab.answer(run)
    second = tab.wait(run, lambda state: state["decisions"] and state["requests"])["requests"][0]
    service.run("answer", run, second["id"], "deny", "--message", "Not b")
    state = tab.finish(run, prompt)
    session, decisions = state["run"]["session"], state["decisions"]
    assert outline(decisions) == [("touch a", "allow", "", "Desk"), ("touch b", "deny", "Not b", "etabli")]
    assert decisions[1]["item"] == second["call"]
    tab.call("stop", run=run)
    with (service.state / "decisions" / f"{session}.jsonl").open("a") as file:
        file.write('{"version": 1, "cut by a cra')
    fork = tab.open(service.project, resume=session, fork=True)
    for holder in (
        tab.call("show", run=run),
        tab.call("replay", session=session),
        tab.call("replay", session=tab.turn(fork, "on")["run"]["session"]),
        service.json("replay", session),
    ):
        assert holder["decisions"] == decisions
    resumed = tab.open(service.project, resume=session)
    tab.send(resumed, script(agent(bash("touch c"))))
    tab.answer(resumed, "always")
    state = tab.wait(resumed, lambda state: len(state["decisions"]) == 3)
    track = [item for item in state["thread"] if item["kind"] == "tool"][-1]["id"]
    tab.wait(resumed, lambda state: state["run"]["state"] == "ready")
    tab.call("stop", run=resumed)
    found = tab.call("replay", session=session, track=track)["decisions"]
    assert outline(found) == [("touch c", "always", "", "Desk")]


@BOTH_WAYS
def test_a_terminal_records_a_card_and_the_keyboard_once_each(service, tab, settings):
    service.settings(settings)
    run, screen = open_terminal(service, tab)
    prompt = tab.send(run, script(bash("touch a"), bash("touch b")))
    tab.answer(run)
    tab.wait(run, lambda state: state["decisions"] and state["requests"])
    until(lambda: screen.text.partition("Bash command")[2].count("touch b"))
    screen.press_until("1", (service.project / "b").exists)
    tab.finish(run, prompt)
    decisions = tab.wait(run, lambda state: len(state["decisions"]) > 1)["decisions"]
    assert outline(decisions) == [("touch a", "allow", "", ""), ("touch b", "keyboard", "", "")]
