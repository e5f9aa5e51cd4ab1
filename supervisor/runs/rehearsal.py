"""Has a worker try an opening, and leave. It finds the refusals that only a worker can."""

import contextlib
from collections.abc import AsyncIterator

from msgspec.structs import replace

from etabli.protocol.private.run_folder import Record, Rehearsal, RunFolder
from etabli.protocol.refusals import Refusal
from etabli.supervisor.processes.worker import WorkerProcess
from etabli.supervisor.runs.files import RunFiles
from etabli.supervisor.runs.surroundings import Surroundings

_REHEARSAL_SECONDS = 60


@contextlib.asynccontextmanager
async def rehearsed(record: Record, rehearsal: Rehearsal, around: Surroundings) -> AsyncIterator[None]:
    """Raises the refusal that the real opening would meet. Holds disk space until the block ends."""
    files = RunFiles(RunFolder(around.folder / record.summary.run.run))
    try:
        with files.creating(replace(record, launch=replace(record.launch, rehearsal=rehearsal))):
            files.keep_room()
            worker = WorkerProcess.prepare(files.folder, around.fork_parent_of(record.summary.run))
        await worker.run_to_its_end(_REHEARSAL_SECONDS)
        leaving = (files.record() or record).leaving
        if leaving is None:
            raise Refusal("worker_not_started", files.log_tail().rpartition("\n")[2] or "it gave no answer")
        if leaving.refusal:
            raise Refusal.of(leaving.refusal)
        yield
    finally:
        files.discard()
