"""Brings the record of an earlier release up to the present one."""

from pathlib import PurePath

from msgspec.structs import replace

from etabli.protocol.drivers import next_capabilities
from etabli.protocol.private.pipe import Summary
from etabli.protocol.private.run_folder import RECORD_VERSION, Record
from etabli.protocol.run import Outcome, Run

_WORKTREES = ".worktrees"


def migrated(record: Record) -> Record:
    if record.version == RECORD_VERSION:
        return record
    summary = record.summary
    run = with_newer_fields(summary)
    if run.ending:
        run = replace(
            run,
            asleep=run.ending.reason in ("idle", "shutdown"),
            outcome="failed" if run.state == "failed" else None,
            queue_paused=bool(summary.queue),
        )
    return replace(
        record,
        version=RECORD_VERSION,
        launch=replace(record.launch, replaces=record.launch.predecessor),
        summary=replace(summary, run=run, in_turn=run.state in ("working", "waiting")),
    )


def with_newer_fields(summary: Summary) -> Run:
    """The run of a worker of the first release, with what a newer worker would add to it."""
    run = summary.run
    outcome: Outcome | None = summary.last_turn.result if summary.last_turn and run.state == "ready" else None
    return replace(
        run,
        repository=_repository_of(run),
        next_model=None if run.confirmed else run.model,
        outcome="asked" if run.asking else outcome,
        activity=next(iter(summary.briefs.values()), ""),
        queued=len(summary.queue),
        commands=sum(each.status == "running" for each in summary.background),
    )


def _repository_of(run: Run) -> str:
    """Goes by where we put worktrees. The next worker to open the run asks the repository itself."""
    places = (each for each in PurePath(run.cwd).parents if each.name.endswith(_WORKTREES))
    return str(place).removesuffix(_WORKTREES) if (place := next(places, None)) else run.cwd


def with_present_capabilities(record: Record) -> Record:
    """A run with no worker can do what its next one will, whichever version its last one was."""
    run = record.summary.run
    if (present := next_capabilities(run.driver, run.capabilities)) == run.capabilities:
        return record
    return replace(record, summary=replace(record.summary, run=replace(run, capabilities=present)))
