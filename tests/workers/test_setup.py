"""A worktree's setup, its consent and a run's ports, through the service and the real CLI."""

import json
import signal
from pathlib import Path

import psutil
import pytest

from tests.support.git import git, repository
from tests.support.scripts import ALLOW_BASH, bash, gate, hook, script
from tests.support.tab import RefusedError, texts, tools
from tests.support.waiting import until


def project_file(setup):
    return f"setup = {json.dumps(setup)}\n"


def at_status(tab, run, status):
    return tab.wait(run, lambda state: state["run"]["setup"]["status"] == status)


def output(tab, run):
    return tab.call("read_setup", run=run)["text"]


def test_setup_needs_consent_outlives_the_supervisor_and_comes_before_the_prompt(service, tab):
    service.settings(ALLOW_BASH)
    files = {
        ".gitignore": ".env\n",
        ".worktreeinclude": ".env\n",
        ".etabli.toml": project_file("touch of-main"),
    }
    repository(service, files | {".claude/settings.json": json.dumps({"hooks": hook("Stop", "true")})})
    (service.project / ".env").write_text("KEY=1\n")
    git(service, "switch", "-qc", "next")
    setup = f"echo on $ETABLI_PORT; {gate('$HOME/go')}; cat .env > made; echo more >> .gitignore; echo done"
    (service.project / ".etabli.toml").write_text(project_file(setup))
    git(service, "commit", "-qam", "Set up")
    git(service, "switch", "-q", "main")
    prompt = script(bash("cat made; echo $ETABLI_PORT; echo own > own"))
    opening = {"folder": str(service.project), "new_worktree": True, "base": "next", "text": prompt}

    with pytest.raises(RefusedError) as refused:
        tab.call("start", **opening)
    powers = refused.value.problem["powers"]
    assert [(each["kind"], each["value"]) for each in powers] == [("setup", setup), ("hook", "true")]
    assert not (service.home / "project.worktrees").exists()

    opened = tab.call("start", **opening, trust=True, agreed=[each["id"] for each in powers])
    run, port = opened["run"], opened["port"]
    until(lambda: output(tab, run) == f"on {port}\n", "the first line, while the setup runs")
    service.signal(signal.SIGKILL)
    tab = service.start().tab()
    state = tab.state(tab.watch(run))
    assert (state["run"]["state"], len(state["queue"]), list(service.requests)) == ("working", 1, [])
    (service.home / "go").touch()
    state = tab.wait(run, lambda state: state["last_turn"])
    assert tools(state)[0]["result"].split() == ["KEY=1", str(port)]
    assert (state["run"]["base"], service.run("setup", run)) == ("next", f"on {port}\ndone")
    assert [each["path"] for each in tab.call("list_changes", run=run)["files"]] == ["own"]

    # The consent holds for that text in any worktree, and Claude Code's trust stands in for no other.
    known = service.claude / ".claude.json"
    trusted = {"projects": {str(service.project): {"hasTrustDialogAccepted": True}}}
    known.write_text(json.dumps(json.loads(known.read_text()) | trusted))
    other = tab.call("open", folder=str(service.project), new_worktree=True, base="next")
    assert abs(other["port"] - port) >= 10
    assert "Setup command: touch of-main" in service.refused("open", service.project, "--new-worktree")

    tab.call("sleep", run=run)
    moved = tab.call("move", run=run, trust=True)
    assert (moved["port"], moved["base"], moved["setup"]["status"]) == (port, "next", "done")


def test_a_failed_or_cut_setup_holds_the_prompt_until_the_person_decides(service, tab):
    service.settings(ALLOW_BASH)
    mending = script(bash("touch mended"))
    setup = f"date +%N > made; [ -e mended ] || {{ echo '{mending}' @private; exit 3; }}"
    repository(service, {".etabli.toml": project_file(setup), "private": "not for the model"})
    said = service.refused("run", service.project, "The task", "--worktree", "a", "--trust", "--wait")
    assert "The setup failed (exit code 3)" in said
    (run,) = (tab.watch(each["run"]) for each in tab.call("list_runs"))
    tab.send(run, "And another")
    row = tab.state(run)["run"]
    assert (row["outcome"], row["queued"], row["queue_paused"], row["unread"]) == ("error", 2, True, False)
    retried = service.attempt("setup", run, "retry")
    assert retried.stdout == f"{mending} @private\n"
    assert f"go on with `etabli setup {run} retry`, `skip` or `mend`" in retried.stderr
    assert list(service.requests) == []

    tab.call("resolve_setup", run=run, choice="mend")
    state = tab.wait(run, lambda state: not state["queue"] and state["run"]["state"] == "ready")
    request, *held = texts(state, "prompt")
    assert ("exit code 3" in request, held) == (True, ["The task", "And another"])
    assert "not for the model" not in json.dumps(list(service.requests))
    assert (state["run"]["setup"]["status"], state["run"]["title"]) == ("done", "The task")

    file = Path(row["cwd"], ".etabli.toml")
    file.write_text(project_file("touch late; sleep 600 & echo $!; wait"))
    assert "The setup command has changed" in service.refused("setup", run, "retry")
    assert "sleep 600" in service.run("trust", run)
    assert service.run("trust", run) == "There is nothing new to agree to."
    for cut in (lambda: tab.call("interrupt", run=run), lambda: psutil.Process(row["worker_pid"]).kill()):
        tab.call("resolve_setup", run=run, choice="retry")
        at_status(tab, run, "running")
        sleeper = psutil.Process(int(until(lambda: output(tab, run))))
        prompt = tab.send(run, "Held")
        cut()
        at_status(tab, run, "cut")
        until(lambda: not sleeper.is_running() or sleeper.status() == "zombie", "the setup's end")  # noqa: B023
    tab.call("wake", run=run)
    assert "The setup was cut short" in service.refused("wait", run)
    service.run("setup", run, "skip")
    assert texts(tab.finish(run, prompt), "prompt")[-2:] == ["Held", "Held"]


def test_a_submodule_that_the_checkout_lacks_is_cloned_before_a_terminal_starts(service, tab):
    lib = service.folder("lib")
    for arguments in (("init", "-q"), ("commit", "-q", "--allow-empty", "-m", "Start")):
        git(service, *arguments, cwd=lib)
    repository(service, {"a": "one\n"})
    git(service, "config", "--global", "protocol.file.allow", "always")
    git(service, "submodule", "add", "-q", lib, "lib")
    git(service, "commit", "-qm", "Add")
    git(service, "submodule", "deinit", "-q", "lib")
    away = lib.rename(lib.with_name("away"))
    run = tab.open(service.project, worktree="a", terminal=True, trust=True)
    row = at_status(tab, run, "failed")["run"]
    assert (row["setup"]["step"], row["cli_pid"]) == ("submodules", None)
    assert "does not exist" in output(tab, run)
    away.rename(lib)
    tab.call("continue", run=run)
    assert tab.wait(run, lambda state: state["run"]["cli_pid"])["run"]["setup"]["status"] == "done"
    assert Path(row["cwd"], "lib/.git").exists()
