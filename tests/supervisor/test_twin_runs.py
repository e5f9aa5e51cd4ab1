"""Two services can have runs of one id. Neither may take the other's processes for its own."""

import os
import shutil
import signal
import uuid

import pytest

from etabli.supervisor.processes.scan import is_running
from tests.support.instance import Instance
from tests.support.scripts import ALLOW_BASH, bash, script
from tests.support.shells import ShellScreen
from tests.support.shop import Shop
from tests.support.tab import texts
from tests.support.waiting import until


@pytest.fixture
def other(service):
    """Not started yet."""
    other = Instance(service.folder("other"))
    yield other
    other.close()


def test_a_run_that_one_message_started_on_two_services_dies_on_one_alone(service, other):
    prompt, tabs = str(uuid.uuid4()), (service.tab(), other.start().tab())
    (run,) = {
        tab.call("start", folder=str(service.project), text="hello", prompt=prompt)["run"] for tab in tabs
    }
    ours, theirs = tabs
    for tab in tabs:
        tab.watch(run)
    cli = ours.wait(run, lambda state: state["turns"])["run"]["cli_pid"]
    os.kill(theirs.wait(run, lambda state: state["turns"])["run"]["worker_pid"], signal.SIGKILL)
    theirs.row(run, state="failed")
    until(lambda: not other.processes(run), "the other run's sweep")
    assert is_running(cli)
    assert texts(ours.turn(run, "again"))[-1] == "echo: again"


def test_a_service_on_a_copy_of_the_state_folder_leaves_the_original_s_run_and_shell_alone(service, other):
    service.settings(ALLOW_BASH)
    tab = service.tab()
    run = tab.open(service.project)
    tab.turn(run, script(bash("sleep 600", run_in_background=True)))
    screen = ShellScreen.open(tab, run)
    screen.press("echo shell=$$\r")
    shell = int(screen.shows(r"shell=(\d+)")[1])
    working = {shell, *(each.pid for each in service.processes(run) if each.command[-1:] == ["600"])}
    working.add(tab.row(run)["cli_pid"])

    shutil.copytree(service.state, other.state, ignore=shutil.ignore_patterns("socket", "*.draft"))
    copy = other.start().tab()
    until(lambda: not copy.call("list_runs"), "the end of the copy's clean-up")
    copy.call("archive", run=run)
    assert set(filter(is_running, working)) == working
    assert texts(tab.turn(run, "again"))[-1] == "echo: again"


def test_finishing_a_run_spares_its_twin_that_works_in_the_same_worktree(service, other):
    Shop(service.home, service.env)
    message, ours, theirs = {"text": "hello", "prompt": str(uuid.uuid4())}, service.tab(), other.start().tab()
    run = ours.call("start", folder=str(service.project), worktree="work", **message)["run"]
    ours.watch(run)
    worktree = ours.wait(run, lambda state: state["turns"])["run"]["cwd"]
    assert theirs.call("start", folder=worktree, **message)["run"] == run
    theirs.watch(run)
    cli = theirs.wait(run, lambda state: state["turns"])["run"]["cli_pid"]
    service.run("finish", run)
    assert is_running(cli)
