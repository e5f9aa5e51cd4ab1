"""Ordinary work goes on in the sandbox, leaves no litter, and stays sandboxed."""

import base64
import re
import shutil
from pathlib import Path

import pytest

from etabli.workers.drivers.claude.checks import check_sandbox
from tests.support.files import put
from tests.support.git import git, repository
from tests.support.sandbox import IDENTITY, attempts, do_job, play, succeeded
from tests.support.scripts import agent, bash, gate, script, tool, write
from tests.support.tab import RefusedError, texts, tools
from tests.support.waiting import until


def test_a_run_works_in_its_worktree_without_asking_and_leaves_no_litter(service, tab):
    repository(service, {"readme": "hello\n"})
    put(service.home / ".gitconfig", IDENTITY)
    put(service.home / ".config/git/ignore", "*.log\n")
    extra = service.folder("extra")
    run = tab.open(service.project, sandbox=True, worktree="night", extra_folders=[str(extra)])
    folder = Path(tab.state(run)["run"]["cwd"])
    file = tab.call("upload_file", name="notes.txt", data=base64.b64encode(b"attached").decode())["file"]
    attached = re.search("Attached file: (.+)", texts(tab.turn(run, "Look", files=[file]), "prompt")[0])[1]
    helper = agent(bash("echo helped > helped"))
    helper["input"]["run_in_background"] = False
    calls, cards = play(
        tab,
        run,
        tool("Read", file_path=attached),
        bash(f"cat {attached}"),
        helper,
        bash(f'for f in a b.log {extra}/c; do echo "$(date)" > $f; done; git add -A && git commit -qm Work'),
        bash("cp .git dot-git; echo >> .git"),
        bash(f"echo begun; touch begun; {gate('done')}", run_in_background=True),
    )
    assert [each["failed"] for each in calls] == [False, False, False, False, True, False]
    assert (calls[0]["result"], calls[1]["result"], cards) == ("1\tattached", "attached", [])
    assert git(service, "show", "--format=", "--name-only", cwd=folder).split() == ["a", "helped"]
    assert (extra / "c").exists()

    until((folder / "begun").exists)
    assert (folder / ".bashrc").exists()
    changed = ["a", "begun", "dot-git", "helped"]
    assert sorted(each["path"] for each in tab.call("list_changes", run=run)["files"]) == changed
    # Another run in the same folder must not take the placeholders that protect this one.
    beside = tab.open(folder, sandbox=True)
    play(tab, beside, bash("true"))
    tab.call("stop", run=beside)
    assert all((folder / name).exists() for name in (".bashrc", ".etabli.toml", ".claude/settings.json"))
    do_job(tab, run, "commit", message="Rest")
    assert git(service, "ls-files", cwd=folder).split() == [*changed, "readme"]
    do_job(tab, run, "merge_branch")

    output = re.search(r"/\S+\.output", calls[-1]["result"])[0]
    tab.call("set_mode", run=run, mode="plan")
    (read, plan, _), cards = play(
        tab,
        run,
        tool("Read", file_path=output),
        write(service.claude / "plans/plan.md"),
        tool("ExitPlanMode"),
    )
    assert ("begun" in read["result"], plan["failed"]) == (True, False)
    assert [card["crosses"] for card in cards if card["crosses"]] == []
    assert cards[-1]["modes"] == ["default", "acceptEdits"]

    service.power_cut()
    tab = service.start().tab()
    tab.watch(run)
    (escape,), _ = play(tab, run, bash("touch ../escaped"))
    assert "Read-only" in escape["result"]
    tab.call("sleep", run=run)
    for place in (folder, service.project, extra):
        assert [each.name for each in place.glob(".*") if each.name != ".git"] == []


def test_the_choice_follows_the_session_and_is_refused_where_it_cannot_hold(instance):
    programs = instance.folder("programs")
    for name in ("bwrap", "socat", "git", "sh", "bash"):
        (programs / name).symlink_to(shutil.which(name))
    instance.env["PATH"] = str(programs)
    service, project = instance.start(), instance.project
    tab = service.tab()
    run = tab.watch(service.run("open", project, "--sandbox"))
    tab.turn(run, "one")
    second = tab.send(run, "two")
    tab.finish(run, second)
    rewound = tab.call("rewind", run=run, prompt=second)
    session = tab.state(run)["run"]["session"]
    forked = tab.call("open", folder=str(project), resume=session, fork=True)
    with pytest.raises(RefusedError, match="a terminal run has no sandbox"):
        tab.call("open", folder=str(project), resume=session, terminal=True)
    resumed = tab.call("open", folder=str(service.folder("elsewhere")), resume=session)
    assert [each["sandbox"] for each in (rewound, forked, resumed)] == [True] * 3
    # After `/clear`, no run has the earlier session any more.
    cleared = tab.turn(tab.watch(forked["run"]), "three")["run"]["session"]
    tab.turn(forked["run"], "/clear")
    assert tab.turn(forked["run"], "four")["run"]["session"] != cleared
    assert tab.call("open", folder=str(project), resume=cleared)["sandbox"]
    tab.call("stop", run=resumed["run"])
    assert not tab.call("open", folder=str(project), resume=session, sandbox=False)["sandbox"]

    for words, fields in [
        ("awake without one", {"resume": session}),
        ("holds your home", {"folder": str(service.home)}),
        ("overlaps Établi's own", {"extra_folders": [str(service.state / "runs")]}),
        ("CLAUDE_CODE_SHELL_PREFIX would weaken", {"variables": {"CLAUDE_CODE_SHELL_PREFIX": "env"}}),
        ("in Auto mode", {"mode": "auto"}),
    ]:
        with pytest.raises(RefusedError, match=words):
            tab.call("open", **{"folder": str(project), "sandbox": True} | fields)

    put(service.home / ".gitconfig", IDENTITY)
    hooked = "git init -q && echo 'exit 0' > .git/hooks/pre-commit && echo a > a"
    (made, shared), _ = play(
        tab, tab.watch(rewound["run"]), bash(hooked), bash('echo "$TMPDIR"; echo > "$TMPDIR/own"')
    )
    assert (made["failed"], shared["failed"]) == (False, False)
    assert f"etabli-{rewound['work']}" in shared["result"]
    assert "may have made this .git" in service.refused("commit", rewound["run"], "-m", "Trap")

    tab.call("sleep", run=rewound["run"])
    (programs / "socat").unlink()
    remedy = "socat is missing; install the packages bubblewrap and socat"
    assert remedy in service.refused("open", project, "--sandbox")
    with pytest.raises(RefusedError, match=remedy):
        tab.send(rewound["run"], script(bash("touch ran")))
    finding = check_sandbox(service.env)
    assert remedy in finding.fact
    assert finding.remedy is None, "a remedy would fail `doctor`, and the sandbox is optional"


def test_a_schedule_starts_its_runs_in_the_sandbox_and_they_cannot_read_it(service, tab):
    repository(service, {"readme": "hello\n"})
    ways = {"inside": "touch a", "outside": "touch ../a", "schedule": f"cat {service.state}/schedules/*.json"}
    opening = {"folder": str(service.project), "new_worktree": True, "sandbox": True}
    id = tab.call("add_schedule", text=script(bash(attempts(**ways))), cron="@yearly", opening=opening)["id"]
    run = tab.call("fire_schedule", schedule=id)["firings"][-1]["run"]
    assert tab.row(run, outcome="done")["sandbox"]
    (tried,) = tools(tab.call("show", run=run))
    assert succeeded(tried, ways) == {"inside"}
