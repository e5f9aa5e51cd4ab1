import json
import re

import pytest

from tests.support.scripts import agent, bash, question, script, tool, write
from tests.support.tab import RefusedError, tools
from tests.support.waiting import until


def test_always_keeps_the_rule_and_leaves_the_mode_alone(service, tab, run):
    prompt = tab.send(run, script(bash("touch x"), bash("touch x")))
    assert [grant["kind"] for grant in tab.request(run)["always"]] == ["rule", "directory"]
    tab.answer(run, "always")
    state = tab.finish(run, prompt)
    assert ([call["failed"] for call in tools(state)], state["run"]["mode"]) == ([False, False], "default")
    saved = json.loads((service.project / ".claude" / "settings.local.json").read_text())
    assert saved["permissions"]["allow"] == ["Bash(touch x *)"]


def test_always_changes_the_mode_only_when_the_request_says_so(service, tab, run):
    prompt = tab.send(run, script(write(service.project / "a"), write(service.project / "b")))
    assert tab.request(run)["always"] == [{"kind": "mode", "value": "acceptEdits", "scope": "session"}]
    tab.answer(run, "always")
    assert tab.finish(run, prompt)["run"]["mode"] == "acceptEdits"
    assert (service.project / "b").exists()


def test_always_is_refused_where_nothing_is_suggested_and_the_request_stays(tab, run):
    tab.send(run, script(bash("touch $(echo x)")))
    assert tab.request(run)["always"] == []
    with pytest.raises(RefusedError, match="only be allowed once"):
        tab.answer(run, "always")
    assert tab.state(run)["requests"]


def test_several_requests_show_at_once_a_subagents_included(service, tab, run):
    outside = [service.folder("elsewhere") / name for name in "ab"]
    for file in outside:
        file.write_text("x")
    reads = {"tools": [tool("Read", file_path=str(file)) for file in outside]}
    tab.send(run, script(agent(bash("touch by-agent"), description="Tidy up"), reads))
    requests = tab.wait(run, lambda state: len(state["requests"]) == 3)["requests"]
    assert sorted((each["tool"], each["agent"]) for each in requests) == [
        ("Bash", "Tidy up"),
        *[("Read", None)] * 2,
    ]
    for request in requests:
        tab.call("answer", run=run, request=request["id"], decision="allow")
    until((service.project / "by-agent").exists)


def test_a_request_that_nobody_answers_is_denied(instance):
    tab = instance.start("--request-timeout", 0.3).tab()
    state = tab.turn(tab.open(instance.project), script(write(instance.project / "a")))
    assert "nobody answered" in tools(state)[0]["result"]
    assert not (instance.project / "a").exists()


def test_a_change_of_mode_leaves_the_request_pending(service, tab, run):
    tab.send(run, script(write(service.project / "a")))
    request = tab.request(run)
    assert tab.call("set_mode", run=run, mode="plan") == {"mode": "plan"}
    assert tab.state(run)["requests"] == [request]


def test_an_overwrite_carries_what_it_would_replace(service, tab, run):
    file = service.project / "a"
    file.write_text("before\n")
    tab.send(run, script(tool("Read", file_path=str(file)), write(file)))
    assert tab.request(run)["replaces"] == "before\n"


def test_answers_to_questions_reach_the_transcript_in_the_clis_own_form(service, tab, run):
    questions = [
        question("Wood?", "Wood", "Oak", "Ash"),
        question("Tools?", "Tools", "Saw", "Plane", several=True),
    ]
    prompt = tab.send(run, script(tool("AskUserQuestion", questions=questions)))
    request = tab.request(run)
    assert request["kind"] == "question"
    assert "needs answers" in service.refused("answer", run, request["id"], "allow")
    assert "Metal?" in service.refused(
        "answer", run, request["id"], "allow", "--answers", '{"Metal?": "Tin"}'
    )
    service.run(
        "answer", run, request["id"], "allow", "--answers", '{"Wood?": "Hêtre", "Tools?": ["Saw", "Plane"]}'
    )
    assert '"Wood?"="Hêtre", "Tools?"="Saw, Plane"' in tools(tab.finish(run, prompt))[0]["result"]


def test_a_plan_is_approved_into_the_chosen_mode(service, tab):
    run = tab.open(service.project, mode="plan")
    tab.turn(run, "hello")
    plan_file = re.search(r"/[\w/.-]+/plans/[\w-]+\.md", json.dumps(service.requests[-1]))[0]
    prompt = tab.send(run, script(write(plan_file, "# Saw, then plane"), tool("ExitPlanMode")))
    request = tab.request(run)
    assert (request["kind"], request["input"]["plan"]) == ("plan", "# Saw, then plane")
    tab.answer(run, mode="acceptEdits")
    assert tab.finish(run, prompt)["run"]["mode"] == "acceptEdits"


def test_a_hook_cannot_leave_the_run_in_a_forbidden_mode(service, tab, run):
    update = {"type": "setMode", "mode": "dontAsk", "destination": "session"}
    decision = {"behavior": "allow", "updatedPermissions": [update]}
    reply = json.dumps({"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": decision}})
    hook = {"matcher": "Bash", "hooks": [{"type": "command", "command": f"echo '{reply}'"}]}
    service.settings({"hooks": {"PermissionRequest": [hook]}})
    tab.turn(run, script(bash("touch x")))
    tab.send(run, script(write(service.project / "a")))
    # In dontAsk, this would be denied without a request.
    assert tab.request(run)["tool"] == "Write"


@pytest.mark.parametrize("old", [b"x" * 300_000, "caf\xe9".encode("latin-1")], ids=["large", "not UTF-8"])
def test_an_overwrite_is_known_as_one_even_if_the_old_text_cannot_be_shown(service, tab, run, old):
    file = service.project / "a"
    file.write_bytes(old)
    tab.send(run, script(write(file)))
    request = tab.request(run)
    assert (request["overwrites"], request["replaces"]) == (True, None)
