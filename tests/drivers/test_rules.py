"""Allow rules are changed where the CLI reads them, and answer only the requests that they plainly cover."""

import json
from pathlib import Path

import pytest

from etabli.workers.drivers.claude.sdk.coverage import Asked, covers
from tests.drivers.subjects import on_the_sdk
from tests.support.git import repository
from tests.support.scripts import agent, bash, script
from tests.support.tab import RefusedError


def test_each_scope_is_in_force_at_once_and_all_but_the_runs_own_outlast_sleep(service, tab):
    project = repository(service, {"a": ""})
    run = tab.open(project)
    tab.turn(run, "hello")
    rules = {"session": "Bash(touch *)", "project": "Bash(mkdir *)", "user": "Bash(rmdir *)"}

    def listed():
        return {each["source"]: each["rule"] for each in tab.call("list_rules", run=run)}

    for scope, rule in rules.items():
        tab.call("add_rule", run=run, rule=rule, scope=scope)
    assert listed() == rules
    assert tab.turn(run, script(bash("touch b"), bash("mkdir c"), bash("rmdir c")))["decisions"] == []
    local = json.loads((project / ".claude" / "settings.local.json").read_text())
    assert local == {"permissions": {"allow": ["Bash(mkdir *)"]}}

    tab.call("sleep", run=run)
    del rules["session"]
    assert listed() == rules
    for scope, rule in rules.items():
        tab.call("remove_rule", run=run, rule=rule, scope=scope)
    assert listed() == {}
    with pytest.raises(RefusedError, match="no such rule"):
        tab.call("remove_rule", run=run, rule="Bash(rmdir *)", scope="user")
    tab.send(run, script(bash("mkdir d")))
    assert tab.request(run)["input"] == {"command": "mkdir d"}


@on_the_sdk
def test_a_new_rule_and_always_allow_settle_the_pending_requests_that_they_cover(service, tab, run):
    lines = ["touch a", "touch b", "touch c && mkdir d", "npm run lint", "npm run lint"]
    tab.send(run, script({"tools": [agent(bash(line)) for line in lines]}))

    def pending(count):
        requests = tab.wait(run, lambda state: len(state["requests"]) == count)["requests"]
        return {each["input"]["command"]: each["id"] for each in requests}

    pending(5)
    tab.call("add_rule", run=run, rule="Bash(touch *)", scope="session")
    assert pending(3).keys() == {"touch c && mkdir d", "npm run lint"}
    tab.call("answer", run=run, request=pending(3)["npm run lint"], decision="always")
    assert pending(1).keys() == {"touch c && mkdir d"}


@pytest.mark.parametrize(
    ("rule", "tool", "input", "is_covered"),
    [
        ("Bash(npm test *)", "Bash", {"command": "npm test -- 'a b' 2>&1 | tail -20"}, True),
        ("Bash(npm test:*)", "Bash", {"command": "npm test"}, True),
        ("Bash(npm test *)", "Bash", {"command": "npm tests"}, False),
        ("Bash(npm test)", "Bash", {"command": "npm test --watch"}, False),
        ("Bash(npm test *)", "Bash", {"command": "npm test; make"}, False),
        ("Bash(npm test *)", "Bash", {"command": "npm test & make"}, False),
        ("Bash(npm test *)", "Bash", {"command": "npm test\nmake"}, False),
        ("Bash(npm test *)", "Bash", {"command": 'npm test "$(make)"'}, False),
        ("Bash(npm test *)", "Bash", {"command": "npm test > out"}, False),
        ("Bash(touch *)", "Bash", {"command": "touch a && touch ../b"}, False),
        ("Edit(src/**)", "Write", {"file_path": "/project/src/a.py"}, True),
        ("Edit(src/**)", "Write", {"file_path": "/project/src/../a.py"}, False),
        ("Read(src/**)", "Write", {"file_path": "/project/src/a.py"}, False),
        ("WebFetch(domain:a.example)", "WebFetch", {"url": "https://a.example/page"}, True),
        ("WebFetch(domain:a.example)", "WebFetch", {"url": "https://a.example@b.example/"}, False),
        ("mcp__db", "mcp__db__query", {}, True),
        ("mcp__db", "mcp__db2__query", {}, False),
    ],
)
def test_in_doubt_a_rule_does_not_cover_a_call(rule, tool, input, is_covered):
    suggestions, folder = [{"type": "addRules"}], Path("/project")
    assert covers([rule], Asked(tool, input, suggestions), folder) == is_covered
    assert not covers([rule], Asked(tool, input, suggestions, matched_ask_rule={"rule": tool}), folder)
