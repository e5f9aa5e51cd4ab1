"""What a real MCP server asks of the person: to fill in a form, or to open an address."""

import json

import pytest

from tests.support import mcp
from tests.support.scripts import script
from tests.support.tab import RefusedError, tools


def test_a_form_of_an_mcp_server_is_checked_and_reaches_it(service, tab, run):
    mcp.install(service)
    prompt = tab.send(run, script(mcp.ask("Where to?", requestedSchema=mcp.FORM)))
    request = tab.request(run)
    assert (request["kind"], request["tool"]) == ("elicitation", "deployer")
    assert request["input"] == {"mode": "form", "message": "Where to?", "requested_schema": mcp.FORM}
    assert "the MCP server deployer" in service.run("show", run)
    filled = {"name": "Été", "region": "eu", "replicas": 3, "notify": False}
    for wrong, named in (
        ({"replicas": 10}, "replicas: 10"),
        ({"region": "mars"}, "region"),
        ({"x": 1}, "“x”"),
    ):
        with pytest.raises(RefusedError, match=named):
            tab.answer(run, answers=filled | wrong)
    with pytest.raises(RefusedError, match="required"):
        tab.answer(run)
    service.run("answer", run, request["id"], "allow", "--answers", json.dumps(filled))
    state = tab.finish(run, prompt)
    assert json.loads(tools(state)[-1]["result"]) == {"action": "accept", "content": filled}
    assert [(each["tool"], each["text"]) for each in state["decisions"]] == [("deployer", "Where to?")]


def test_an_address_of_an_mcp_server_is_accepted_declined_or_withdrawn(service, tab, run):
    mcp.install(service)
    step = mcp.ask("Sign in", mode="url", url="https://example.invalid/in?x=1", elicitationId="e1")
    for decision, action in (("allow", "accept"), ("deny", "decline")):
        prompt = tab.send(run, script(step))
        assert tab.request(run)["input"]["url"] == "https://example.invalid/in?x=1"
        tab.answer(run, decision)
        assert json.loads(tools(tab.finish(run, prompt))[-1]["result"])["action"] == action
    prompt = tab.send(run, script(step))
    tab.request(run)
    tab.call("interrupt", run=run)
    tab.finish(run, prompt)
    tab.wait(run, lambda state: state["run"]["state"] == "ready")
