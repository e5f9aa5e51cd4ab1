"""The sweep, on real processes that change while it looks for them."""

import contextlib
import os
import select
import signal
import subprocess
import uuid

import psutil

from etabli.supervisor.processes.sweep import environment_of, kill_processes


@contextlib.contextmanager
def marked_shell(script, run):
    with subprocess.Popen(
        ["/bin/sh", "-c", f"echo; {script}", script],
        env={"ETABLI_RUN": run},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        start_new_session=True,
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
        assert len(kill_processes(run)) == 1
        # The pipe ends when the last process that holds it is gone.
        assert select.select([shell.stdout], [], [], 0)[0]


def test_a_process_with_no_environment_is_spared():
    with subprocess.Popen(["/bin/cat"], env={}, stdin=subprocess.PIPE) as stranger:
        assert kill_processes(uuid.uuid4().hex) == set()
    assert stranger.returncode == 0
