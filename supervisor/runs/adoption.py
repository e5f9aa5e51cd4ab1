"""Reads the runs that earlier supervisors left in the state folder."""

import contextlib
import os
from collections.abc import Iterator
from typing import NamedTuple

import structlog

from etabli.protocol.private.run_folder import LOCK_NAME, RECORD_NAME, SLATE_NAME, Record, RunFolder
from etabli.protocol.refusals import Refusal
from etabli.supervisor.processes.worker import WorkerProcess
from etabli.supervisor.runs.files import RunFiles, decode_record
from etabli.supervisor.runs.records import blank_record, damaged_record
from etabli.supervisor.runs.surroundings import Surroundings

log = structlog.get_logger()


class Found(NamedTuple):
    record: Record
    # A worker that is alive, or one that has died and has not been cleaned up after.
    worker: WorkerProcess | None = None


def find_runs(around: Surroundings) -> Iterator[Found]:
    with os.scandir(around.folder) as entries:
        folders = [entry for entry in entries if entry.is_dir()]
    for entry in folders:
        try:
            if found := _tidy_run(entry) or _any_run(entry.name, around):
                yield found
        except OSError as error:
            log.warning("run not adopted", run=entry.name, error=error.strerror)


def _tidy_run(entry: os.DirEntry[str]) -> Found | None:
    """The short way for a run that was put away in good order, as nearly all were. None for any other.

    There can be thousands, and pathlib would double the time that the service takes to start.
    """
    folder = entry.path
    if os.access(f"{folder}/{LOCK_NAME}", os.F_OK) or os.access(f"{folder}/{SLATE_NAME}", os.F_OK):
        return None
    with contextlib.suppress(OSError, ValueError), open(f"{folder}/{RECORD_NAME}", "rb", 0) as file:  # noqa: PTH123
        record = decode_record(file.read())
        if record.summary.run.ending and record.summary.run.run == entry.name:
            return Found(record)
    return None


def _any_run(id: str, around: Surroundings) -> Found | None:
    files = RunFiles(folder := RunFolder(around.folder / id))
    record, worker = files.record(), WorkerProcess(folder)
    if record and record.summary.run.run != folder.run:
        record = None
    if worker.is_alive() or (record and not record.summary.run.ending):
        return Found(record or blank_record(folder.run, around.environment.registry), worker)
    worker.close()
    files.remove_live_files()
    if record:
        return Found(record)
    if {each.name for each in folder.path.iterdir()} <= {RECORD_NAME, SLATE_NAME}:
        files.discard()  # A supervisor died as it made the folder: no worker has left its log there.
        return None
    problem = Refusal("record_damaged", str(folder.record)).problem
    return Found(damaged_record(folder.run, problem, folder.path.stat().st_mtime))
