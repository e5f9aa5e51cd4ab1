"""The supervisor's part in finishing a run: before the job, its processes, and after it, its record."""

import contextlib
from pathlib import Path

import psutil
import trio

from etabli.protocol.private.run_folder import RUN_VARIABLE
from etabli.protocol.state import Run
from etabli.supervisor.processes import scan
from etabli.supervisor.runs.table import RunTable

_GRACE_SECONDS = 2


async def end_processes(runs: RunTable, run: Run, worktree: str | None) -> None:
    """The run is left stopped and not asleep, so that no message wakes it in a folder that is going."""
    lasting = runs.latest_of(run.run)
    runs.ask_to_stop(lasting, "stopped")
    await runs.stop(lasting, "stopped")
    await lasting.edit(asleep=False)
    await runs.shells.close_all(run.work)
    if worktree:
        ids = {each.run for each in runs.all() if each.work == run.work}
        await trio.to_thread.run_sync(_end_detached, ids, Path(worktree))


async def conclude(runs: RunTable, before: Run, *, has_worked: bool) -> None:
    """If the job failed, a message wakes the run again, unless it had been stopped or had failed before."""
    if not runs.find(before.run):
        return
    lasting, asleep = runs.latest_of(before.run), not before.is_stopped
    if has_worked:
        await runs.stop(lasting, "stopped")
        await lasting.edit(archived=True, unread=False, asleep=asleep)
        # One can have been opened while the job ran.
        await runs.shells.close_all(before.work)
    elif not lasting.actor:
        await lasting.edit(asleep=asleep)


def _end_detached(runs: set[str], worktree: Path) -> None:
    """A stop spares what the agent detached, such as a dev server. Its folder is going, so it goes too."""
    there = []
    for seen in scan.scan():
        with contextlib.suppress(psutil.Error):
            if seen.variables.get(RUN_VARIABLE) in runs and Path(seen.process.cwd()).is_relative_to(worktree):
                there.append(seen.process)
    scan.terminate_then_kill(there, _GRACE_SECONDS)
