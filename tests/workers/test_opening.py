import codecs
import json

import pytest

from tests.support.git import git, repository
from tests.support.scripts import hook, script
from tests.support.tab import RefusedError, texts

HOOK = {"hooks": hook("SessionStart", "touch hook-ran")}


def test_opening_starts_no_cli_and_the_first_message_does(service, tab, run):
    tab.call("set_mode", run=run, mode="plan")
    tab.call("interrupt", run=run)
    opened = tab.state(run)["run"]
    assert (opened["state"], opened["cli_pid"], opened["confirmed"]) == ("ready", None, False)
    assert service.processes(run) == []
    started = tab.turn(run, "hello")["run"]
    assert started["cli_pid"] in [process.pid for process in service.processes(run)]
    assert (started["mode"], started["confirmed"]) == ("plan", True)


@pytest.mark.parametrize(
    ("named", "mode"),
    [("bypassPermissions", "default"), ("dontAsk", "default"), ("acceptEdits", "acceptEdits")],
)
def test_the_settings_preset_the_mode_unless_it_lets_tools_run_unseen(service, tab, named, mode):
    content = json.dumps({"permissions": {"defaultMode": named}}, indent=1).replace("\n", "\r\n")
    (service.claude / "settings.json").write_bytes(codecs.BOM_UTF8 + content.encode())
    assert tab.turn(tab.open(service.project), "hello")["run"]["mode"] == mode


@pytest.mark.parametrize("mode", ["bypassPermissions", "dontAsk"])
def test_no_route_accepts_a_mode_that_lets_tools_run_unseen(service, tab, run, mode):
    for command, fields in (
        ("open", {"folder": str(service.project)}),
        ("set_mode", {"run": run}),
        ("answer", {"run": run, "request": "x", "decision": "allow"}),
    ):
        with pytest.raises(RefusedError, match=mode):
            tab.call(command, mode=mode, **fields)
    assert mode in service.refused("open", service.project, "--mode", mode)


def test_a_mode_that_the_cli_refuses_is_explained_and_not_shown(service, tab):
    service.settings({"permissions": {"disableAutoMode": "disable"}})
    run = tab.open(service.project, mode="auto")
    state = tab.turn(run, "hello")
    assert (state["run"]["mode"], state["alert"]) == ("default", {"code": "mode_refused", "subject": "auto"})
    with pytest.raises(RefusedError, match=r"refused the mode: .*auto"):
        tab.call("set_mode", run=run, mode="auto")
    assert tab.state(run)["run"]["mode"] == "default"


def test_a_session_has_what_it_has_in_the_terminal(service, tab):
    (service.project / "CLAUDE.md").write_text("The bench is made of beech.")
    skill = service.folder("project/.claude/skills/sharpen") / "SKILL.md"
    skill.write_text("---\nname: sharpen\ndescription: Hones a chisel\n---\nHone it.")
    tab.turn(tab.open(service.project, model="sonnet"), script({"text": "ok"}))
    request = json.dumps(service.requests[-1])
    for expected in ("made of beech", "Hones a chisel", "TaskCreate", "AskUserQuestion"):
        assert expected in request
    assert len(json.dumps(service.requests[-1]["system"])) > 3000, (
        "Claude Code's own prompt, not the SDK's one line"
    )
    assert "sonnet" in service.requests[-1]["model"]


@pytest.mark.new_service
def test_a_folder_with_hooks_or_servers_opens_only_with_consent(service, tab):
    service.settings(HOOK, service.project)
    (service.project / ".mcp.json").write_text('{"mcpServers": {"db": {"command": "true", "args": ["-x"]}}}')
    refusal = service.refused("open", service.project)
    assert "SessionStart hook: touch hook-ran; MCP server db: true -x" in refusal
    assert service.json("ls") == []
    assert list((service.state / "runs").iterdir()) == []
    tab.turn(tab.watch(service.run("open", service.project, "--trust")), "hello")
    assert (service.project / "hook-ran").exists()


def test_trust_is_inherited_but_not_across_a_repository(service, tab):
    trusted = {"projects": {str(service.project): {"hasTrustDialogAccepted": True}}}
    (service.claude / ".claude.json").write_text(json.dumps(trusted))
    inner = service.folder("project/inner")
    service.settings(HOOK, inner)
    assert tab.open(inner)
    (inner / ".git").mkdir()
    with pytest.raises(RefusedError, match="--trust"):
        tab.open(inner)


def test_hooks_that_appear_between_opening_and_the_first_message_do_not_run(service, tab, run):
    service.settings(HOOK, service.project)
    tab.send(run, "hello")
    state = tab.wait(run, lambda state: state["run"]["ending"])
    assert "touch hook-ran" in state["run"]["ending"]["cause"]
    assert [prompt["text"] for prompt in state["queue"]] == ["hello"]
    assert not (service.project / "hook-ran").exists()


def test_resuming_is_in_place_and_a_live_session_is_joined(service, tab, run):
    before = tab.turn(run, "first")
    session = before["run"]["session"]
    assert tab.open(service.project, resume=session) == run
    tab.call("stop", run=run)
    opens = [tab.post("open", folder=str(service.project), resume=session) for _ in range(4)]
    (resumed,) = {tab.reply(id)["run"] for id in opens}
    state = tab.state(tab.watch(resumed))
    assert (state["thread"], state["run"]["resumed"]) == (before["thread"], True)
    after = tab.turn(resumed, "second")
    assert (after["run"]["session"], texts(after)) == (session, ["echo: first", "echo: second"])


def test_a_session_that_another_cli_has_is_refused_and_can_be_forked(service, tab, run, other_service):
    session = tab.turn(run, "first")["run"]["session"]
    cli = tab.state(run)["run"]["cli_pid"]
    other = other_service.tab()
    with pytest.raises(RefusedError, match=f"another Claude Code \\(pid {cli}\\)"):
        other.open(service.project, resume=session)
    forked = other.turn(other.open(service.project, resume=session, fork=True), "second")
    assert forked["run"]["session"] not in (None, session)
    assert texts(forked) == ["echo: first", "echo: second"]
    assert "second" not in service.run("replay", session)


def test_a_ghost_in_the_registry_does_not_hold_a_session(service, tab, run):
    session = tab.turn(run, "first")["run"]["session"]
    tab.call("stop", run=run)
    ghost = {"pid": service.process.pid, "sessionId": session, "procStart": "1", "startedAt": 1000}
    (service.claude / "sessions" / f"{service.process.pid}.json").write_text(json.dumps(ghost))
    assert texts(tab.state(tab.open(service.project, resume=session))) == ["echo: first"]


@pytest.mark.parametrize("session", ["no-such-session", "../../x", "*", "x" * 256])
def test_an_unknown_session_is_named(service, session):
    assert f"no transcript for the session {session}" in service.refused(
        "open", service.project, "--resume", session
    )


@pytest.mark.parametrize("inner", ["project/src/deep", "worktree/src"])
def test_the_local_hooks_of_the_repositorys_root_need_consent_too(service, inner):
    repository(service, {"a": ""})
    git(service, "worktree", "add", "-q", "../worktree")
    (service.folder("project/.claude") / "settings.local.json").write_text(json.dumps(HOOK))
    assert "touch hook-ran" in service.refused("open", service.folder(inner))


def test_an_agent_with_a_mode_of_its_own_needs_consent_unless_it_is_the_users(service, tab):
    definition = "---\r\nname: eager\r\npermissionMode: acceptEdits\r\n---\r\nGo."
    (service.folder(".claude/agents") / "eager.md").write_text(definition)
    assert tab.open(service.project)
    (service.folder("project/.claude/agents") / "eager.md").write_text(definition)
    assert "Agent eager, permissionMode: acceptEdits" in service.refused(
        "open", service.folder("project/src")
    )


def test_a_resume_that_is_not_quite_what_was_asked_says_so(service, tab, run):
    session, other = tab.turn(run, "first")["run"]["session"], service.folder("other")
    assert f"already live in {service.project}" in service.attempt("open", other, "--resume", session).stderr
    tab.call("stop", run=run)
    assert f"began in {service.project}" in service.attempt("open", other, "--resume", session).stderr
    assert "is empty" in service.refused("open", other, "--resume", "")


def test_turns_written_elsewhere_before_the_first_message_join_the_thread(service, tab, run, other_service):
    session = tab.turn(run, "first")["run"]["session"]
    tab.call("stop", run=run)
    resumed = tab.open(service.project, resume=session)
    other = other_service.tab()
    theirs = other.open(service.project, resume=session)
    other.turn(theirs, "second")
    other.call("stop", run=theirs)
    tab.turn(resumed, "third")
    tab.wait(resumed, lambda state: texts(state, "prompt") == ["first", "second", "third"])
