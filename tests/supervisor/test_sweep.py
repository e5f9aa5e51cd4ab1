"""The sweep, on real processes that change while it looks for them."""

import contextlib
import os
import select
import signal
import subprocess
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock

import psutil

from etabli.protocol.private.run_folder import AGENT_VARIABLE, NotedProcess, RunFolder
from etabli.supervisor.processes import scan
from etabli.supervisor.processes.scan import SharedScan, environment_of
from etabli.supervisor.processes.sweep import end_leftovers, kill_processes


def folder_of(run):
    return RunFolder(Path("/state/runs", run))


@contextlib.contextmanager
def marked_shell(script, run, **variables):
    with subprocess.Popen(
        ["/bin/sh", "-c", f"echo; {script}", script],
        env={"ETABLI_RUN": run, **variables},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        start_new_session=True,
        # A worker's children do not ignore SIGHUP, even if the service runs under `nohup`.
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),
    ) as shell:
        try:
            shell.stdout.readline()
            yield shell
        finally:
            # Its leader is not reaped yet, so the group is still ours.
            os.killpg(shell.pid, signal.SIGKILL)


def test_the_mark_of_a_process_is_read_through_its_execs():
    run = uuid.uuid4().hex
    with marked_shell('exec /bin/sh -c "$0" "$0"', run) as shell:
        process = psutil.Process(shell.pid)
        assert {environment_of(process).get("ETABLI_RUN") for _ in range(3000)} == {run}


def test_a_process_that_detaches_just_after_the_listing_is_killed(monkeypatch):
    run, list_pids = uuid.uuid4().hex, psutil.pids
    with marked_shell("read -r _; /bin/sleep 600 &", run) as shell:

        def list_then_detach():
            pids = list_pids()
            shell.stdin.close()
            os.waitid(os.P_PID, shell.pid, os.WEXITED | os.WNOWAIT)
            return pids

        monkeypatch.setattr(psutil, "pids", list_then_detach)
        assert len(kill_processes(folder_of(run))) == 1
        # The pipe ends when the last process that holds it is gone.
        assert select.select([shell.stdout], [], [], 0)[0]


def test_a_clean_exit_of_another_agent_spares_only_what_its_tools_detached():
    run = uuid.uuid4().hex
    scripts = {
        "tool at work": "echo $$; exec /bin/sleep 600",
        "server": "/bin/sleep 600 & echo $!",
        "left by a tool": "/bin/sleep 600 & echo $!",
        "under nohup": "trap '' HUP; echo $$; exec /bin/sleep 600",
    }
    with contextlib.ExitStack() as shells:
        found = {}
        for name, script in scripts.items():
            shell = shells.enter_context(marked_shell(script, run, **{AGENT_VARIABLE: run}))
            found[name] = psutil.Process(int(shell.stdout.readline()))
            if "&" in script:
                os.waitid(os.P_PID, shell.pid, os.WEXITED | os.WNOWAIT)
        noted = NotedProcess(found["server"].pid, found["server"].create_time(), is_beside_cli=True)
        assert end_leftovers(folder_of(run), [noted]) == {found["tool at work"].pid, found["server"].pid}


def test_a_process_with_no_environment_is_spared():
    with subprocess.Popen(["/bin/cat"], env={}, stdin=subprocess.PIPE, start_new_session=True) as stranger:
        assert kill_processes(folder_of(uuid.uuid4().hex)) == set()
    assert stranger.returncode == 0


def test_those_who_ask_during_a_scan_share_the_next_one(monkeypatch):
    shared, numbers, lock = SharedScan(), iter(range(9)), threading.Lock()
    arrived, begun, released = threading.Semaphore(0), threading.Event(), threading.Event()

    def announce_then_lock():
        arrived.release()
        lock.acquire()

    def slow_scan():
        begun.set()
        released.wait()
        return [next(numbers)]

    shared._scanning = mock.MagicMock()
    shared._scanning.__enter__.side_effect = announce_then_lock
    shared._scanning.__exit__.side_effect = lambda *_: lock.release()
    monkeypatch.setattr(scan, "scan", slow_scan)
    with ThreadPoolExecutor(6) as pool:
        taken = [pool.submit(shared.take)]
        begun.wait()
        taken += [pool.submit(shared.take) for _ in range(5)]
        for _ in taken:
            arrived.acquire()
        released.set()
    assert [each.result() for each in taken] == [[0], *[[1]] * 5]
    assert shared.take() == [2]
