"""The records from which a worker opens a run: a new one, a successor, or one that wakes."""

import re
import time
import uuid
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from etabli.protocol.agents import AgentKind
from etabli.protocol.commands import Opening, Start, Wake
from etabli.protocol.drivers import CAPABILITIES, next_capabilities
from etabli.protocol.private.abilities import lacking
from etabli.protocol.private.pipe import Summary
from etabli.protocol.private.run_folder import Launch, Record
from etabli.protocol.private.run_limits import check_limits, limits_chosen
from etabli.protocol.refusals import Problem, Refusal
from etabli.protocol.run import Ending, Run
from etabli.supervisor.processes.worker import sweep_command
from etabli.supervisor.runs import edits
from etabli.supervisor.setup.settings import Settings

_FIRST_WORDS_CHARS = 2000
# More than one, since the next worker too can die before it has taken over their decisions.
_UNWRITTEN_SESSIONS_KEPT = 10
# With another value of these, the service would not find the run's processes or its transcript.
_RESERVED_VARIABLES = re.compile(r"ETABLI_\w*|HOME|CLAUDE_CONFIG_DIR")


def check_variables(variables: dict[str, str]) -> None:
    for name, value in variables.items():
        if not re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII) or "\0" in value:
            raise Refusal("bad_message", f"{name} is not a name and a value that a variable can have")
        if _RESERVED_VARIABLES.fullmatch(name):
            raise Refusal("bad_message", f"a run cannot be given its own {name}")


def check_can_sandbox(driver: str, *, is_wanted: bool) -> None:
    if is_wanted and "sandbox" not in CAPABILITIES[driver]:
        is_terminal = "screen" in CAPABILITIES[driver]
        raise Refusal("no_sandbox", "a terminal run has no sandbox") if is_terminal else lacking("sandbox")


def _set_by_the_service(id: str, agent: AgentKind, settings: Settings, registry: Path) -> dict[str, Any]:
    """The fields of a `Launch` that each new worker takes from the service as it is now."""
    return {
        "agent": agent if agent.command else None,
        "cli_path": settings.cli_path,
        "idle_timeout": settings.idle_timeout,
        "request_timeout": settings.request_timeout,
        "continue_after_limit": settings.continue_after_limit,
        "sweep": sweep_command(id, registry),
    }


def first_record(
    id: str, command: Opening[Run], cwd: Path, agent: AgentKind, settings: Settings, registry: Path
) -> Record:
    forks = command.fork and command.resume is not None
    launch = Launch(
        resume=command.resume,
        fork=forks,
        before=command.before,
        new_session=str(uuid.uuid4()) if forks or not command.resume else None,
        mode=command.mode,
        trust=command.trust,
        agreed=command.agreed,
        mark_trusted=command.marks_trusted,
        worktree=command.worktree,
        new_worktree=command.new_worktree,
        base=command.base,
        first_words=command.text[:_FIRST_WORDS_CHARS] if isinstance(command, Start) else "",
        variables=command.variables,
        **_set_by_the_service(id, agent, settings, registry),
    )
    capabilities = replace(agent, driver=command.chosen_driver).capabilities
    run = Run(
        run=id,
        cwd=str(cwd),
        opened_at=time.time(),
        driver=command.chosen_driver,
        capabilities=capabilities,
        agent=agent.name,
        agent_title=agent.title,
        modes=agent.modes,
        caveats=agent.caveats,
        terminal="screen" in capabilities,
        model=command.model or None,
        next_model=command.model or None,
        effort=command.effort,
        continue_after_limit=command.continue_after_limit,
        request_timeout=command.request_timeout,
        budget=command.budget,
        extra_folders=command.extra_folders,
        sandbox=bool(command.sandbox),
        variables=tuple(command.variables),
        session=None if forks else command.resume,
        forked_from=command.resume if forks else None,
        forked_before=command.before,
        resumed=bool(command.resume),
    )
    return Record(launch=launch, summary=Summary(run), registry=str(registry))


def _in_place_of(record: Record, earlier: Record) -> Record:
    """The new run takes the earlier one's place in the list, with its name and its draft."""
    run = earlier.summary.run
    record = replace(record, launch=replace(record.launch, replaces=run.run))
    record = edits.with_draft(record, edits.with_typed_as_draft(earlier).summary.draft)
    kept = ("work", "listed_at", "title", "named", "seen", "port", "group", "reviews")
    return edits.with_run(record, **{name: getattr(run, name) for name in kept})


def _under_limits_of(record: Record, before: Run) -> Record:
    """Carries over what the earlier run has spent, and those of its limits that the opening does not set."""
    run = record.summary.run
    choices = limits_chosen(before) | limits_chosen(run)
    check_limits(run.capabilities, **choices)
    return edits.with_run(record, spent=before.spent, unpriced=before.unpriced, **choices)


def resuming(record: Record, earlier: Record) -> Record:
    """For a resume of a listed run's session. In the same folder, that run's choices are the defaults."""
    record, before = _in_place_of(record, earlier), earlier.summary.run
    run, launch = record.summary.run, record.launch
    if run.cwd != before.cwd or launch.worktree or launch.new_worktree:
        return record
    launch = replace(launch, variables=earlier.launch.variables | launch.variables)
    run = replace(
        run,
        variables=tuple(launch.variables),
        effort=run.effort or before.effort,
        extra_folders=run.extra_folders or before.extra_folders,
        worktree=before.worktree,
        base=before.base,
        base_commit=before.base_commit,
        setup=before.setup,
    )
    return edits.with_run(replace(record, launch=launch), run)


def with_counts_of(record: Record, source: Record) -> Record:
    """A resume or a fork shows the same changes as the run that it comes from, if it has the same files."""
    before, launch = source.summary.run, replace(record.launch, predecessor=source.summary.run.run)
    record = record if launch.fork else _under_limits_of(record, before)
    if record.summary.run.cwd != before.cwd or launch.worktree or launch.new_worktree:
        return replace(record, launch=launch)
    launch = replace(launch, began_at=source.launch.began_at or before.opened_at)
    return edits.with_run(replace(record, launch=launch), added=before.added, removed=before.removed)


def succeeding(record: Record, earlier: Record) -> Record:
    """After a move or a rewind, the new run also has the earlier one's consent, baseline and queue."""
    run, before = earlier.summary.run, earlier.launch
    record = _under_limits_of(_in_place_of(record, earlier), run)
    launch = replace(
        record.launch,
        trust=record.launch.trust or before.trust,
        predecessor=run.run,
        began_at=before.began_at or run.opened_at,
    )
    queue = edits.with_typed_as_draft(earlier).summary.queue
    return edits.with_queue(
        replace(record, launch=launch, accepted=(*earlier.accepted, *(each.id for each in queue))),
        queue,
        queue_paused=True,
        worktree=run.worktree,
        base=run.base,
        base_commit=run.base_commit,
        setup=run.setup,
        added=run.added,
        removed=run.removed,
        outcome=None if record.launch.before else run.outcome_of_work,
    )


def _unwritten_sessions(last: Launch) -> tuple[str, ...]:
    """For a run that still has no session, after the worker that was given `last`."""
    sessions = (*last.unwritten_sessions, last.new_session) if last.new_session else ()
    return sessions[-_UNWRITTEN_SESSIONS_KEPT:]


def waking_record(record: Record, wake: Wake, agent: AgentKind, settings: Settings, registry: Path) -> Record:
    """`wake.folder` must be a real path. The run keeps its ending until its worker has opened it."""
    run = record.summary.run
    if wake.anew:
        run = replace(
            run, session=None, forked_from=None, forked_before=None, resumed=False, next_model=run.model
        )
    elif run.outcome and not run.asleep:
        run = replace(run, resumed=True)
    if wake.folder != run.cwd:
        run = replace(
            run, cwd=wake.folder, worktree=None, base=None, base_commit=None, setup=None, added=0, removed=0
        )
    if record.launch.agent and record.launch.agent.profile != agent.profile:
        # config.toml now gives that name to another program.
        mode = run.mode if run.mode in agent.modes else "default"
        run = replace(
            run, capabilities=agent.capabilities, modes=agent.modes, mode=mode, caveats=agent.caveats
        )
    forks = run.session is None and run.forked_from is not None
    capabilities = next_capabilities(run.driver, run.capabilities)
    is_same_folder = run.cwd == record.summary.run.cwd
    earlier_consent = record.launch.consent if is_same_folder else ()
    launch = replace(
        record.launch,
        resume=run.stored_session,
        fork=forks,
        before=run.forked_before if forks else None,
        resume_at=None,
        new_session=None if run.session else str(uuid.uuid4()),
        unwritten_sessions=() if run.session or wake.anew else _unwritten_sessions(record.launch),
        mode=run.mode,
        trust=record.launch.trust or wake.trust,
        # Never None, which would agree to whatever the folder holds by now.
        agreed=(wake.agreed or ()) if wake.trust else earlier_consent,
        mark_trusted=wake.trust and "own_trust" in capabilities,
        trusts_commands=False,
        worktree=None,
        new_worktree=False,
        predecessor=None,
        is_waking=is_same_folder,
        opens_asleep=False,
        **_set_by_the_service(run.run, agent, settings, registry),
    )
    record = replace(
        record, launch=launch, registry=str(registry), leaving=None, revision=record.revision + 1
    )
    return edits.with_run(edits.with_typed_as_draft(edits.with_run(record, run)), capabilities=capabilities)


def blank_record(id: str, registry: Path) -> Record:
    """Stands in for a damaged one, so that a living worker is still listed and can be stopped."""
    launch = Launch(idle_timeout=0, request_timeout=0)
    return Record(
        launch=launch, summary=Summary(Run(run=id, cwd="/", opened_at=time.time())), registry=str(registry)
    )


def damaged_record(id: str, problem: Problem, at: float) -> Record:
    ending = Ending("worker_died", at, cause=problem.message)
    run = Run(run=id, cwd="", opened_at=at, state="failed", ending=ending, outcome="failed", obstacle=problem)
    return Record(launch=Launch(idle_timeout=0, request_timeout=0), summary=Summary(run), registry="")


def is_damaged(record: Record) -> bool:
    """Whether `damaged_record` made it, in place of one that could not be read."""
    return not record.registry
