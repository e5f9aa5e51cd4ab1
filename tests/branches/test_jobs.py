"""Jobs through the real service and the command: found again, stopped, killed and repeated."""

import fcntl
import os
import re
import signal
import subprocess
import uuid

import pytest

from tests.support.previews import MIRROR
from tests.support.scripts import ALLOW_BASH, bash, script
from tests.support.shells import ShellScreen
from tests.support.shop import Shop, Tree
from tests.support.tab import RefusedError
from tests.support.waiting import until


def open_in_worktree(service, tab, branch):
    run = tab.open(service.project, worktree=branch)
    return run, Tree(tab.state(run)["run"]["cwd"], service.env)


def read_until(tab, run, wanted):
    """The run's latest job, once its state or its output is the one wanted."""

    def look():
        progress = tab.call("read_job", run=run)
        return progress if wanted in progress["output"] or progress["job"]["state"] == wanted else None

    return until(look, wanted)


def test_a_job_outlives_its_tab_and_its_supervisor_and_is_safe_to_stop_or_kill(service, tab):
    shop = Shop(service.home, service.env)
    (run, work), (other, beside) = (open_in_worktree(service, tab, branch) for branch in ("work", "beside"))
    gate = service.home / "gate"
    waiting = f'echo "checking é"; until test -e {gate}; do sleep 0.05; done'
    hook = work.write({"a": "x"}).hook("pre-commit", waiting)
    beside.write({"b": "x"})

    asked = {"run": run, "message": "First", "job": str(uuid.uuid4())}
    assert tab.call("commit", **asked)["job"] == tab.call("commit", **asked)["job"]
    read_until(tab, run, "checking é")
    with pytest.raises(RefusedError, match="has a job under way"):
        tab.call("push_branch", run=run)
    tab.call("commit", run=other, message="Beside")
    read_until(tab, other, "waiting")
    tab.call("stop_job", run=other)
    assert read_until(tab, other, "failed")["job"]["problem"]["code"] == "job_stopped"

    service.signal(signal.SIGKILL)
    tab = service.start().tab()
    assert tab.call("commit", **asked)["state"] == "running"
    gate.touch()
    assert service.run("job", run).startswith("Committed")
    assert (work.git("log", "--format=%s"), work.status) == ("First\nStart", [])

    # Killed in the hook that follows the commit, it has not yet brought the index up to date.
    gate.unlink()
    hook.rename(hook := hook.with_name("post-commit"))
    job = tab.call("commit", run=other, message="Beside")["job"]
    read_until(tab, other, "checking é")
    os.kill(int((service.state / "jobs" / job / "lock").read_text()), signal.SIGKILL)
    assert read_until(tab, other, "failed")["job"]["problem"]["code"] == "job_lost"
    assert [each for each in service.processes() if each.environment.get("ETABLI_JOB") == job] == []
    hook.unlink()
    assert "nothing to commit" in service.refused("commit", other, "--message", "Beside")
    assert (beside.git("log", "--format=%s"), beside.status) == ("Beside\nStart", [])

    shop.main.write({"c": "x"}).commit().hook("pre-merge-commit", waiting)
    tab.call("merge_branch", run=run)
    read_until(tab, run, "checking é")
    service.power_cut()
    assert (shop.main.status, shop.main.git("log", "-1", "--format=%s")) == ([], "Work")
    gate.touch()
    assert service.start().run("merge", run) == "Merged work into main."
    assert len(shop.main.git("worktree", "list").splitlines()) == 3


def test_from_a_prompt_to_nothing_left_by_the_command(service, tab):
    service.settings(ALLOW_BASH)
    shop = Shop(service.home, service.env)
    (run, work), (other, beside) = (open_in_worktree(service, tab, branch) for branch in ("work", "beside"))
    tab.turn(run, script(bash("sed -i 1s/.*/work/ cart.js; setsid sleep 600 >/dev/null 2>&1 &")))
    beside.edit("cart.js", 1, "beside").write({"left.js": "x"})
    assert service.json("branch", run)["conflicts"] == [{"path": "cart.js", "with": other}]
    named = f"“{tab.state(run)['run']['title']}” ({run})"
    assert f"cart.js conflicts with {named}." in service.run("changes", other)
    assert f"Conflicts with {named}: cart.js" in service.run("branch", other)

    hook = work.hook("pre-commit", "echo 'lint: no'; exit 1")
    failed = service.attempt("commit", run, "--message", "Work")
    assert (failed.returncode, failed.stdout, len(failed.stderr.splitlines())) == (1, "lint: no\n", 1)
    both = service.spawn("commit", run, "--message", "Work", stderr=subprocess.STDOUT)
    assert both.communicate()[0] == b"lint: no\netabli: The pre-commit hook failed, so git did not go on.\n"
    hook.unlink()
    assert "changed: cart.js" in service.refused("finish", run)
    assert tab.state(run)["run"]["ending"] is None
    service.run("commit", run, "--message", "-", stdin="\ufeffÉtape\r\n".encode())
    tab.call("commit", run=other, message="Beside", paths=["cart.js"])
    read_until(tab, other, "done")
    assert service.run("merge", run, "--squash").startswith("Squashed work into main")
    assert service.refused("update", other).endswith("conflict with main: cart.js")

    lodger = tab.open(beside.path)
    tab.call("sleep", run=lodger)
    assert "another run lives in it" in service.run("finish", other)
    (listed, _) = service.json("disk")
    assert (listed["branch"], listed["runs"], listed["bytes"] > 0) == ("beside", [lodger], True)
    beside.write({".etabli.toml": "teardown = "})
    assert re.search("toml cannot be used.*--no-teardown", service.refused("finish", lodger, "--force"))
    assert "Kept the branch beside" in service.run("finish", lodger, "--force", "--no-teardown")

    server = ShellScreen.open(tab, run, command=f"{MIRROR} 127.0.0.1 0")
    ticket = tab.call("open_preview", run=run, port=int(server.shows(r"listening on (\d+)")[1]))["ticket"]
    assert tab.call("check_ticket", ticket=ticket)["unused"]
    # The job waits for the repository, and a shell is opened meanwhile.
    fcntl.flock(held := os.open(shop.main.path / ".git", os.O_RDONLY), fcntl.LOCK_EX)
    tab.call("finish", run=run)
    read_until(tab, run, "waiting")
    tab.call("open_shell", run=run)
    os.close(held)
    assert "Deleted the branch work" in service.run("job", run)
    assert (tab.call("list_shells"), tab.call("check_ticket", ticket=ticket)["unused"]) == ([], False)
    assert [
        each.command for each in service.processes() if each.run or "ETABLI_SHELL" in each.environment
    ] == []
    assert (tab.call("list_runs", which="all"), work.path.parent.exists()) == ([], False)
    assert (
        shop.main.git("for-each-ref", "--format=%(refname:short)", "refs/heads", "refs/etabli")
        == "beside\nmain"
    )
    assert shop.main.git("log", "-1", "--format=%s") == "Étape"
