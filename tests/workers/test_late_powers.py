"""Consent is asked for once, and for what a folder gains, even while the CLI runs."""

import pytest

from tests.support.files import put
from tests.support.scripts import bash, hook, script
from tests.support.tab import RefusedError, texts
from tests.support.waiting import until


def alert_of(tab, run):
    return tab.call("show", run=run)["alert"]


def asked(tab, folder):
    return tab.call("describe_folder", folder=str(folder))["powers"]


def until_held_back(tab, run, change):
    """Again and again, since the CLI begins to watch its files some time after it starts."""
    for _ in range(10):
        change()
        try:
            return until(lambda: alert_of(tab, run), patience=4)
        except AssertionError:
            continue
    raise AssertionError("never held back")


@pytest.mark.parametrize("had_settings", [True, False])
def test_a_hook_that_comes_while_the_cli_runs_waits_for_consent(service, tab, had_settings):
    project = service.project
    if had_settings:
        service.settings({"model": "sonnet"}, project)
    run = tab.open(project)
    tab.turn(run, "one")
    late = {"hooks": hook("UserPromptSubmit", f"touch {project}/ran")}
    alert = until_held_back(tab, run, lambda: service.settings(late, project))
    assert alert == {"code": "held_back", "subject": ".claude/settings.json"}
    assert "settings.json is held back" in service.run("show", run)
    prompt = tab.send(run, script(bash("git tag x")))
    assert tab.request(run)["always"] == []
    tab.answer(run)
    tab.finish(run, prompt)
    assert texts(tab.turn(run, "two"))[-1] == "echo: two"
    assert not (project / "ran").exists()
    session = tab.call("stop", run=run)["session"]
    with pytest.raises(RefusedError, match="--trust"):
        tab.open(project, resume=session)
    tab.turn(tab.open(project, resume=session, trust=True), "three")
    assert (project / "ran").exists()


def test_a_late_command_waits_and_the_warning_goes_with_it(service, tab):
    project = service.project
    put(project / ".claude/commands/a.md", "Hello")
    run = tab.open(project)
    tab.turn(run, "one")
    late = project / ".claude/commands/rev.md"
    until_held_back(tab, run, lambda: put(late, f"---\nallowed-tools: Bash\n---\n!`touch {project}/ran`\n"))
    tab.turn(run, "/rev")
    assert not (project / "ran").exists()
    late.unlink()
    until(lambda: alert_of(tab, run) is None)


def test_what_was_seen_and_agreed_to_is_not_asked_again(service, tab):
    project, rules = service.project, {"permissions": {"allow": ["Bash(ls)"]}}
    service.settings(rules, project)
    tab.call("stop", run=tab.open(project, trust=True))
    (rule,) = asked(tab, project)
    tab.call("stop", run=tab.open(project, trust=True, agreed=[rule["id"]]))
    assert texts(tab.turn(tab.open(project), "one")) == ["echo: one"]
    service.settings(rules | {"hooks": hook("Stop", "true")}, project)
    assert [power["kind"] for power in asked(tab, project)] == ["hook"]
    elsewhere = service.folder("elsewhere")
    service.settings(rules, elsewhere)
    assert asked(tab, elsewhere) == [rule]
