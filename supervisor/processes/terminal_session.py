"""The processes of a shell: those of its terminal's process session, and their descendants.

One that has left both, as tmux or a graphical editor does, is no longer the shell's. All of this blocks.
"""

from __future__ import annotations

import signal

import psutil

from etabli.protocol.private.shell_folder import SHELL_VARIABLE, ShellFolder
from etabli.supervisor.processes import scan
from etabli.supervisor.processes.sweep import is_foreign, read_noted_processes

# After the hang-up, and again after SIGTERM.
_GRACE_SECONDS = 1


def processes_of(folder: ShellFolder, work: str) -> list[psutil.Process]:
    everyone = scan.shared_scan()
    for leader in read_noted_processes(folder):
        members = [each for each in everyone if each.session == leader.pid]
        if any(each.process.pid == leader.pid and is_foreign(each, folder) for each in members):
            continue
        # Once a session is empty, its number can be given to somebody else's.
        if any(
            each.variables.get(SHELL_VARIABLE) == work
            or scan.is_same(each.process, leader.pid, leader.started_at)
            for each in members
        ):
            return [each.process for each in scan.with_descendants(members, everyone)]
    return []


def hang_up(folder: ShellFolder, work: str) -> None:
    """As when a terminal's window closes, so that a shell saves its history. Then ends what ignores that."""
    if processes := processes_of(folder, work):
        reached = scan.send_signal(signal.SIGHUP, processes)
        scan.send_signal(signal.SIGCONT, processes)
        scan.await_end(reached, _GRACE_SECONDS)
        scan.terminate_then_kill([*processes, *processes_of(folder, work)], _GRACE_SECONDS)
