"""Calls to a helper run side by side, and can be given up. Git really blocks here, on a named pipe."""

import os
import shutil
import signal

import pytest
import trio

from etabli.protocol.commands import ListFolders, ListWorktrees, RemoveWorktree
from etabli.protocol.limits import COMMANDS_IN_FLIGHT, HELPER_CALL_SECONDS, HELPER_CALLS
from etabli.protocol.refusals import Refusal
from etabli.supervisor.processes.environment import Environment
from etabli.supervisor.processes.helper import Helper
from tests.support.files import executable
from tests.support.git import git, repository
from tests.support.tab import RefusedError
from tests.support.waiting import until


class SlowRepository:
    """A repository whose worktree has a filter that waits for `release`. Any `git status` there runs it."""

    def __init__(self, instance):
        self._instance = instance
        self._gate = instance.home / "gate"
        self.root = repository(instance, {"file": "one\n", ".gitattributes": "file filter=slow\n"})
        self.worktree = instance.home / "worktree"
        git(instance, "worktree", "add", "-qb", "side", self.worktree)
        os.utime(self.worktree / "file", (1, 1))
        os.mkfifo(self._gate)
        git(instance, "config", "--global", "filter.slow.clean", f"cat {self._gate} 2>/dev/null; cat")

    def processes(self):
        return [each for each in self._instance.processes() if each.command[:1] in (["git"], ["cat"])]

    def is_blocked(self):
        return any(each.command == ["cat", str(self._gate)] for each in self.processes())

    def block_only_the_removal(self):
        """Gives an environment in which `rm` waits."""
        git(self._instance, "config", "--global", "--unset", "filter.slow.clean")
        rm = self._instance.home / "slow/rm"
        executable(rm, f'cat {self._gate}; exec {shutil.which("rm")} "$@"')
        return self._instance.env | {"PATH": f"{rm.parent}:{self._instance.env['PATH']}"}

    def release(self):
        gate = os.open(self._gate, os.O_WRONLY)
        self._gate.unlink()
        os.close(gate)


@pytest.fixture
def slow(instance):
    return SlowRepository(instance)


def helper_of(instance):
    return next(
        (each for each in instance.processes() if "etabli.workers.helpers.project" in each.command), None
    )


def test_a_blocked_git_delays_no_other_run(service, tab, slow):
    other = service.folder("other")
    git(service, "init", "-q", cwd=other)
    run = tab.open(other)
    (other / "CLAUDE.md").write_text("Notes\n")
    blocked = tab.post("list_worktrees", folder=str(slow.root))
    until(slow.is_blocked)
    assert until(lambda: tab.call("find_files", run=run, query="CLA")["paths"]) == ["CLAUDE.md"]
    assert [each["path"] for each in tab.call("list_changes", run=run)["files"]] == ["CLAUDE.md"]
    assert [each["kind"] for each in tab.call("list_resources", run=run)] == ["memory"]
    assert slow.is_blocked()
    slow.release()
    assert [each["losses"] for each in tab.reply(blocked)["worktrees"]] == [[]]


def test_one_run_s_blocked_changes_delay_no_other_s_and_can_be_cancelled(service, tab):
    stuck, other = repository(service, {"file": "one\n"}), service.folder("other")
    git(service, "clone", "-q", stuck, other)
    stuck_run, run = tab.open(stuck), tab.open(other)
    assert tab.call("list_changes", run=stuck_run)["files"] == []
    os.mkfifo(service.home / "gate")
    git(service, "config", "core.excludesFile", service.home / "gate")

    def statuses():
        return [each for each in service.processes() if {"git", "status"} <= set(each.command)]

    blocked = tab.post("list_changes", run=stuck_run)
    until(statuses)
    (other / "file").write_text("two\n")
    assert [each["path"] for each in tab.call("list_changes", run=run)["files"]] == ["file"]
    assert statuses()
    tab.call("cancel", command=blocked)
    with pytest.raises(RefusedError, match="cancelled"):
        tab.reply(blocked)
    until(lambda: not statuses())


def test_a_cancel_ends_git_and_its_filter_and_keeps_the_helper(service, tab, slow):
    blocked = tab.post("list_worktrees", folder=str(slow.root))
    until(slow.is_blocked)
    helper = helper_of(service)
    service.tab().call("cancel", command=blocked)
    tab.call("cancel", command=blocked + 100)
    tab.call("list_folders", folder=str(slow.root))
    assert slow.is_blocked(), "only its own id, on its own connection, cancels a command"
    assert tab.call("cancel", command=blocked) is None
    with pytest.raises(RefusedError) as refused:
        tab.reply(blocked)
    assert refused.value.code == "cancelled"
    until(lambda: not slow.processes())
    assert tab.call("list_folders", folder=str(slow.root))["path"] == str(slow.root)
    assert helper_of(service) == helper


def test_a_connection_with_too_many_commands_in_flight_can_still_cancel(service, tab, slow):
    blocked = [tab.post("list_worktrees", folder=str(slow.root)) for _ in range(COMMANDS_IN_FLIGHT)]
    with pytest.raises(RefusedError, match="replies at most"):
        tab.call("ping")
    for id in reversed(blocked):
        tab.post("cancel", command=id)
    for id in blocked:
        with pytest.raises(RefusedError, match="cancelled"):
            tab.reply(id)
    assert tab.call("list_folders", folder=str(slow.root))["path"] == str(slow.root)
    until(lambda: not slow.processes())


@pytest.mark.parametrize("ending", ["closed tab", signal.SIGTERM, signal.SIGKILL])
def test_git_ends_when_nobody_is_left_to_answer(service, tab, slow, ending):
    tab.post("list_worktrees", folder=str(slow.root))
    until(slow.is_blocked)
    if ending == "closed tab":
        tab.close()
    else:
        service.signal(ending)
    until(lambda: not slow.processes())


@pytest.mark.parametrize("ending", ["cancel", "closed tab", "crash"])
def test_a_removal_that_has_begun_is_finished(service, tab, slow, ending):
    removal = tab.post("remove_worktree", folder=str(slow.worktree))
    until(slow.is_blocked)
    if ending == "cancel":
        tab.call("cancel", command=removal)
    elif ending == "closed tab":
        tab.close()
    else:
        service.signal(signal.SIGKILL)
    if ending != "crash":
        # The helper reads its calls in order, so it would have seen a cancel by the time it answers this.
        service.tab().call("list_folders", folder=str(slow.root))
    slow.release()
    until(lambda: not slow.worktree.exists())
    if ending == "cancel":
        assert tab.reply(removal) is None


def start_helper(nursery, instance, env):
    helper = Helper("etabli.workers.helpers.project", "folders", Environment(env, instance.state))
    nursery.start_soon(helper.serve)
    return helper


@pytest.fixture
async def projects(instance, nursery):
    return start_helper(nursery, instance, instance.env)


async def fails(helper, command):
    with pytest.raises(Refusal, match="did not answer"):
        await helper.call(command, command.folder)


async def test_a_deadline_ends_git(mock_clock, projects, slow):
    async with trio.open_nursery() as nursery:
        nursery.start_soon(fails, projects, ListWorktrees(str(slow.root)))
        await trio.to_thread.run_sync(until, slow.is_blocked)
        mock_clock.jump(HELPER_CALL_SECONDS)
    await trio.to_thread.run_sync(until, lambda: not slow.processes())


async def test_a_removal_outlasts_its_deadline_and_its_helper(mock_clock, instance, nursery, slow):
    projects = start_helper(nursery, instance, slow.block_only_the_removal())
    async with trio.open_nursery() as calls:
        calls.start_soon(fails, projects, RemoveWorktree(str(slow.worktree)))
        await trio.to_thread.run_sync(until, slow.is_blocked)
        mock_clock.jump(2 * HELPER_CALL_SECONDS)
    await trio.to_thread.run_sync(until, lambda: not helper_of(instance))
    assert list(instance.home.glob("*worktree*/file"))
    slow.release()
    await trio.to_thread.run_sync(until, lambda: not list(instance.home.glob("*worktree*")))


async def test_a_stuck_helper_is_replaced(mock_clock, instance, projects):
    command = ListFolders(str(instance.project))
    await projects.call(command, command.folder)
    stuck = helper_of(instance)
    stuck.suspend()
    async with trio.open_nursery() as nursery:
        nursery.start_soon(fails, projects, command)
        await trio.testing.wait_all_tasks_blocked()
        mock_clock.jump(2 * HELPER_CALL_SECONDS)
    await trio.to_thread.run_sync(until, lambda: not stuck.is_running())
    assert (await projects.call(command, command.folder)).path == command.folder


async def test_a_call_that_is_given_up_keeps_its_place_until_the_helper_answers(instance, projects):
    command = ListFolders(str(instance.project))
    await projects.call(command, command.folder)
    helper = helper_of(instance)
    helper.suspend()
    async with trio.open_nursery() as nursery:
        for _ in range(HELPER_CALLS):
            nursery.start_soon(projects.call, command, command.folder)
        await trio.testing.wait_all_tasks_blocked()
        nursery.cancel_scope.cancel()
    async with trio.open_nursery() as nursery:
        nursery.start_soon(projects.call, command, command.folder)
        await trio.testing.wait_all_tasks_blocked()
        assert len(projects._calls) == HELPER_CALLS
        helper.resume()
