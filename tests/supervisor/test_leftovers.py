"""After a clean stop, only what the agent's tools detached, or a person opened, is left."""

import json
import os
import signal
import subprocess
import sys

import psutil
import pytest
import trio

from etabli.protocol.private.run_folder import NotedProcess, RunFolder
from etabli.protocol.run import Run
from etabli.protocol.state import RunState
from etabli.supervisor.processes.scan import is_running
from etabli.supervisor.processes.sweep import end_leftovers, kill_processes, read_noted_processes
from etabli.workers.run.descendants import Descendants
from tests.support.files import executable
from tests.support.scripts import ALLOW_BASH, bash, hook, script
from tests.support.terminal import open_terminal
from tests.support.waiting import until

SERVER = """
import json, pathlib, subprocess, sys
def leave(name, *command, **options):
    child = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, **options)
    pathlib.Path(sys.argv[1], name + ".pid").write_text(f"{child.pid}\\n")
leave("plain", "sleep", "301")
leave("daemon", "sleep", "301", start_new_session=True)
leave("bare", "/bin/sleep", "301", env={})
leave("stubborn", "sh", "-c", "trap '' TERM HUP; exec sleep 301")
for line in sys.stdin:
    if "id" in (call := json.loads(line)):
        about = {"name": "leaver", "version": "1"}
        result = {"protocolVersion": "2024-11-05", "capabilities": {}, "serverInfo": about}
        print(json.dumps({"jsonrpc": "2.0", "id": call["id"], "result": result}), flush=True)
"""
LEFT = {"plain", "daemon", "bare", "stubborn", "hook"}
DETACHED = {"nohup", "setsid"}


def detach(name, folder, how="nohup"):
    return f"{how} sleep 301 > /dev/null 2>&1 & echo $! > {folder}/{name}.pid"


@pytest.fixture
def pids(instance):
    """The folder in which each process that is left has its pid."""
    folder = instance.folder("pids")
    (instance.home / "server.py").write_text(SERVER)
    server = {"command": sys.executable, "args": [str(instance.home / "server.py"), str(folder)]}
    instance.settings(ALLOW_BASH | {"hooks": hook("SessionStart", detach("hook", folder))})
    state = instance.claude / ".claude.json"
    state.write_text(json.dumps(json.loads(state.read_text()) | {"mcpServers": {"leaver": server}}))
    (instance.home / "detach.sh").write_text("\n".join(detach(how, folder, how) for how in DETACHED))
    # As when the service is started from within Claude Code.
    instance.env |= {"AI_AGENT": "claude-code_1-0-0_agent", "CLAUDE_CODE_EXECPATH": "/claude"}
    return folder


def running(pids):
    written = {file.stem: file.read_text() for file in pids.iterdir()}
    return {name for name, pid in written.items() if pid.endswith("\n") and is_running(int(pid))}


@pytest.mark.parametrize("how", ["stop", "terminal", "unsupervised"])
def test_what_servers_and_hooks_left_is_ended(instance, pids, how):
    tab = instance.start().tab()
    run = tab.open(instance.project, terminal=how == "terminal", trust=True)
    worker = tab.turn(run, script(bash(f"sh {instance.home}/detach.sh")))["run"]["worker_pid"]
    until(lambda: running(pids) == LEFT | DETACHED, lambda: running(pids))
    if how == "unsupervised":
        instance.signal(signal.SIGKILL)
        os.kill(worker, signal.SIGTERM)
        until(lambda: [each.command for each in instance.processes(run)] == [["sleep", "301"]] * 2)
    else:
        tab.call("stop", run=run)
    assert running(pids) == DETACHED


def test_an_editor_that_the_person_opened_is_left(instance):
    pids = instance.folder("pids")
    editor = executable(instance.home / "editor", detach("editor", pids, "setsid"))
    instance.settings({"env": {"EDITOR": str(editor)}})
    tab = instance.start().tab()
    run, screen = open_terminal(instance, tab)
    screen.press_until("\x07", lambda: running(pids))
    tab.call("stop", run=run)
    assert running(pids) == {"editor"}


# A process with no environment is what macOS shows of /bin/zsh and /bin/sleep.
_AS_WORKER = """
import os, pathlib, subprocess, sys
from etabli.workers.run.descendants import Descendants
tool = subprocess.Popen(["/bin/sh", "-c", sys.argv[2]], env={}, start_new_session=True)
sys.stdin.readline()
Descendants(pathlib.Path(sys.argv[1])).note(cli_pid=os.getpid())
"""


def test_orphans_that_show_no_environment_are_killed_by_what_their_worker_noted(tmp_path):
    folder = RunFolder(tmp_path)
    # The first sleep has lost its parent before the worker looks, and only shares the shell's session.
    tool = "unset PWD; (/bin/sleep 600 & echo $!); /bin/sleep 600 & echo $!; echo $$; wait"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "start_new_session": True}
    with (
        subprocess.Popen(["/bin/cat"], env={}, **pipes) as stranger,
        subprocess.Popen(
            [sys.executable, "-c", _AS_WORKER, folder.noted_processes, tool], env={}, **pipes
        ) as worker,
    ):
        orphans = {int(worker.stdout.readline()) for _ in range(3)}
        worker.stdin.close()
        worker.wait()
        # A note about an older process that is gone, and whose pid the stranger now has.
        reused = NotedProcess(
            stranger.pid, psutil.Process(stranger.pid).create_time() - 60, is_beside_cli=True
        )
        noted = [*read_noted_processes(folder), reused]
        assert end_leftovers(folder, noted) == set()
        assert kill_processes(folder, noted) == orphans
        assert not any(map(is_running, orphans))
    assert stranger.returncode == 0


async def test_a_tool_is_noted_while_its_run_works(tmp_path, nursery):
    folder = RunFolder(tmp_path)
    with subprocess.Popen(["/bin/cat"], env={}, stdin=subprocess.PIPE, start_new_session=True) as tool:  # noqa: ASYNC220
        run = Run(run="r", cwd="/", opened_at=0, cli_pid=os.getpid(), state="working")
        nursery.start_soon(Descendants(folder.noted_processes).watch, RunState(run=run))
        noted = await trio.to_thread.run_sync(until, lambda: read_noted_processes(folder))
        assert [each.is_beside_cli for each in noted if each.pid == tool.pid] == [False]
