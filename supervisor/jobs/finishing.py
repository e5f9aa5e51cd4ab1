"""The supervisor's part in finishing a run: it ends the run's processes before the job, and updates the run's
record after it."""

import contextlib
from pathlib import Path

import psutil
import trio

from etabli.protocol.private.run_folder import RUN_VARIABLE, RunFolder
from etabli.protocol.run import Run
from etabli.supervisor.processes import scan
from etabli.supervisor.processes.sweep import is_foreign
from etabli.supervisor.runs.table import RunTable

_GRACE_SECONDS = 2


async def end_processes(runs: RunTable, run: Run, worktree: str | None) -> None:
    """Leaves the run stopped and not asleep, so that no message wakes it in a folder that is
    being removed."""
    lasting = runs.latest_of(run.run)
    runs.ask_to_stop(lasting, "stopped")
    await runs.stop(lasting, "stopped")
    await lasting.edit(asleep=False)
    await runs.shells.close_all(run.work)
    if worktree:
        ids = {each.run for each in runs.all() if each.work == run.work}
        await trio.to_thread.run_sync(_end_detached, ids, lasting.files.folder, Path(worktree))


async def conclude(runs: RunTable, before: Run, *, has_worked: bool) -> None:
    """Archives the run if the job has worked. Either way, a message can wake it again, unless it was already
    stopped before the finish."""
    if not runs.find(before.run):
        return
    lasting, asleep = runs.latest_of(before.run), not before.is_stopped
    if has_worked:
        await runs.stop(lasting, "stopped")
        await lasting.edit(archived=True, unread=False, asleep=asleep)
        # A shell can have been opened while the job ran.
        await runs.shells.close_all(before.work)
    elif not lasting.actor:
        await lasting.edit(asleep=asleep)


def _end_detached(runs: set[str], folder: RunFolder, worktree: Path) -> None:
    """Ends what the agent detached in the worktree, such as a dev server. A stop spares those, but their
    folder is about to be removed."""
    there = []
    for seen in scan.scan():
        is_ours = seen.variables.get(RUN_VARIABLE) in runs and not is_foreign(seen, folder)
        with contextlib.suppress(psutil.Error):
            if is_ours and Path(seen.process.cwd()).is_relative_to(worktree):
                there.append(seen.process)
    scan.terminate_then_kill(there, _GRACE_SECONDS)
