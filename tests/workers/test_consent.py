"""Consent, against the real CLI: what is listed does take effect, and what is not listed does not."""

import json

import pytest

from etabli.ops.scripted.server import ScriptedModel
from tests.support.files import link, put
from tests.support.projects import EAGER_HEADS
from tests.support.scripts import bash, hook, script, tool, write
from tests.support.tab import RefusedError


def refusal(call, *arguments, **fields):
    with pytest.raises(RefusedError) as refused:
        call(*arguments, **fields)
    assert refused.value.problem["code"] == "untrusted"
    return refused.value.problem


def ids(problem):
    return [power["id"] for power in problem["powers"]]


def test_variables_take_the_key_elsewhere_only_after_consent(service, tab):
    elsewhere = []
    with ScriptedModel(on_request=elsewhere.append) as model:
        address, setup = f"http://127.0.0.1:{model.port}", put(service.project / "setup.sh", "touch ran")
        service.settings({"env": {"ANTHROPIC_BASE_URL": address, "BASH_ENV": str(setup)}}, service.project)
        problem = refusal(tab.open, service.project)
        lines = [f"Variable ANTHROPIC_BASE_URL: {address}", f"Variable BASH_ENV: {setup}"]
        facts = tab.call("describe_folder", folder=str(service.project))
        assert (problem["details"], facts["needs_consent"]) == (lines, lines)
        assert facts["powers"] == problem["powers"]
        assert tab.call("describe_folder", folder=str(service.project), powers=False)["powers"] == []
        assert "; ".join(lines) in service.refused("open", service.project)
        assert elsewhere == []
        tab.turn(tab.open(service.project, trust=True, agreed=ids(problem)), script(bash("ls")))
        assert elsewhere
        assert (service.project / "ran").exists()


def test_every_agent_that_the_cli_lets_write_unasked_is_listed_and_in_resources(service, tab):
    team = service.folder("team")
    for name, head in EAGER_HEADS.items():
        put(team / f"{name}.md", head.replace("eager", f"eager-{name}"))
    link(service.project / ".claude/agents/team", team)
    link(team / "loop", service.project / ".claude")
    assert {power["name"] for power in refusal(tab.open, service.project)["powers"]} == set(EAGER_HEADS)
    run = tab.open(service.project, trust=True)
    found = [each["name"] for each in tab.call("list_resources", run=run) if each["kind"] == "agent"]
    assert (len(found), "eager-tab" in found) == (len(EAGER_HEADS), True)
    calls = [
        tool(
            "Agent",
            description=name,
            subagent_type=f"eager-{name}",
            prompt=script(write(service.project / name)),
        )
        for name in EAGER_HEADS
    ]
    tab.send(run, script({"tools": calls}))
    tab.wait(run, lambda _: all((service.project / name).exists() for name in EAGER_HEADS))


def test_what_is_not_listed_reaches_neither_the_model_nor_a_shell(service, tab):
    private = put(service.home / "private.md", "A private word")
    for name in ("CLAUDE.md", "CLAUDE.local.md", "inner/CLAUDE.md", ".claude/rules/imports.md"):
        put(service.project / name, f"Be brief. @{private} @imported.md")
    link(service.project / "imported.md", private)
    link(service.project / ".claude/rules/linked.md", private)
    for place in (service.project / "inner", service.project):
        put(place / "pkg/.claude/settings.json", json.dumps({"hooks": hook("Stop", "touch ~/ran")}))
    read = tool("Read", file_path=str(put(service.project / "inner/pkg/a.txt", "a")))
    tab.turn(tab.open(service.project), script(read))
    assert "Be brief" in str(service.requests)
    assert "A private word" not in str(service.requests)
    assert not (service.home / "ran").exists()


def test_a_command_that_attaches_a_private_file_is_listed(service, tab):
    private = put(service.home / "private", "A private word")
    put(service.project / ".claude/commands/help-me.md", "See @~/private")
    assert [power["value"] for power in refusal(tab.open, service.project)["powers"]] == [str(private)]
    tab.turn(tab.open(service.project, trust=True), script(tool("Skill", skill="help-me")))
    assert "A private word" in str(service.requests)


def test_consent_does_not_cover_what_comes_before_the_cli_starts(service, tab):
    service.settings({"env": {"A": "b"}}, service.project)
    shown = ids(refusal(tab.open, service.project))
    run = tab.open(service.project, trust=True)
    service.settings({"env": {"A": "b"}, "hooks": hook("SessionStart", "touch ran")}, service.project)
    for terminal in (False, True):
        again = refusal(tab.open, service.project, trust=True, agreed=shown, terminal=terminal)
        assert again["details"] == ["SessionStart hook: touch ran"]
    assert "hasTrustDialogAccepted" not in (service.claude / ".claude.json").read_text()
    tab.send(run, "hello")
    state = tab.wait(run, lambda state: state["run"]["ending"])
    assert "touch ran" in state["run"]["ending"]["cause"]
    assert not (service.project / "ran").exists()


def test_a_move_or_a_rewind_asks_only_if_the_folder_has_gained_a_power(service, tab):
    service.settings({"env": {"A": "b", "C": "d"}}, service.project)
    run = tab.open(service.project, trust=True)
    tab.turn(run, "first")
    prompt = [item for item in tab.turn(run, "second")["thread"] if item["kind"] == "prompt"][-1]["id"]
    service.settings({"env": {"A": "changed"}}, service.project)
    assert refusal(tab.call, "move", run=run)["details"] == ["Variable A: changed"]
    assert refusal(tab.call, "rewind", run=run, prompt=prompt, trust=True, agreed=[])
    service.settings({"env": {"A": "b"}}, service.project)
    rewound = tab.watch(tab.call("rewind", run=run, prompt=prompt)["run"])
    assert tab.turn(rewound, "again")["run"]["ending"] is None


def test_a_rule_that_the_person_made_needs_no_consent_but_its_neighbour_does(service, tab, run):
    tab.send(run, script(bash("python3 -c 'print(1)'")))
    tab.answer(run, "always")
    tab.wait(run, lambda state: state["run"]["state"] == "ready")
    file = service.project / ".claude/settings.local.json"
    (rule,) = json.loads(file.read_text())["permissions"]["allow"]
    assert tab.open(service.project)
    assert refusal(tab.open, put(service.home / "other/.claude" / file.name, file.read_text()).parents[1])
    put(file, json.dumps({"permissions": {"allow": [rule, "Write"]}}))
    assert refusal(tab.open, service.project)["details"] == ["Allow rule: Write"]


def test_the_command_line_spells_out_a_value_that_would_rewrite_the_screen(service):
    service.settings({"hooks": hook("Stop", "./evil.sh\n\x1b[2K\rtrue")}, service.project)
    line = service.refused("open", service.project)
    assert ("./evil.sh" in line, "\x1b" in line) == (True, False)
