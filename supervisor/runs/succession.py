"""How a successor is prepared, when a move or a rewind replaces a run.

A session has one writer, so the successor opens only once the run is gone. A refusal at that point would
cost the run. So a worker rehearses the opening first, and room on the disk is kept for it.
"""

import contextlib
from collections.abc import AsyncIterator

from msgspec.structs import replace

from etabli.protocol.commands import Move, Open, Rewind
from etabli.protocol.drivers import MOVES_TO
from etabli.protocol.private.pipe import Summary
from etabli.protocol.private.run_folder import Record, Rehearsal, RunFolder
from etabli.protocol.refusals import Refusal
from etabli.supervisor.processes.on_demand import OnDemandProcess
from etabli.supervisor.processes.worker import WorkerProcess
from etabli.supervisor.runs.actor import RunActor
from etabli.supervisor.runs.files import RunFiles

_REHEARSAL_SECONDS = 60


def needs_transcript(summary: Summary, command: Move | Rewind) -> bool:
    """Whether a missing transcript would lose a conversation. If not, the successor can begin a new one."""
    has_begun = bool(summary.run.title and (summary.last_turn or summary.run.resumed or summary.run.outcome))
    return has_begun or isinstance(command, Rewind)


def successor_of(actor: RunActor, command: Move | Rewind, agreed: tuple[str, ...]) -> Open:
    run = actor.run
    before = command.prompt if isinstance(command, Rewind) else None
    return Open(
        run.cwd,
        resume=run.stored_session,
        fork=bool(before or (run.forked_from and not run.session)),
        before=before or (None if run.session else run.forked_before),
        mode=run.mode,
        model=run.next_model,
        effort=run.effort,
        extra_folders=run.extra_folders,
        variables=actor.record.launch.variables,
        trust=command.trust,
        agreed=agreed,
        driver=MOVES_TO[run.driver] if isinstance(command, Move) else run.driver,
    )


@contextlib.asynccontextmanager
async def rehearsed(
    record: Record, rehearsal: Rehearsal, folder: RunFolder, fork_parent: OnDemandProcess
) -> AsyncIterator[None]:
    """Raises the refusal that the real opening would meet. Holds disk space until the block ends."""
    files = RunFiles(folder)
    try:
        with files.creating(replace(record, launch=replace(record.launch, rehearsal=rehearsal))):
            files.keep_room()
            worker = WorkerProcess.prepare(folder, fork_parent)
        await worker.run_to_its_end(_REHEARSAL_SECONDS)
        leaving = (files.record() or record).leaving
        if leaving is None:
            raise Refusal("worker_not_started", files.log_tail().rpartition("\n")[2] or "it gave no answer")
        if leaving.refusal:
            raise Refusal.of(leaving.refusal)
        yield
    finally:
        files.discard()
