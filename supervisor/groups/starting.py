"""Opens the runs of a group. All are checked before the first is opened, so a refusal leaves none open."""

import functools
import uuid
from pathlib import Path

import trio
from msgspec.structs import asdict, replace

from etabli.protocol.agents import title_of
from etabli.protocol.commands import Start, StartGroup
from etabli.protocol.drivers import DEFAULT_AGENT
from etabli.protocol.private.run_folder import Record, Rehearsal
from etabli.protocol.refusals import Refusal
from etabli.protocol.run import Run
from etabli.supervisor.runs import edits
from etabli.supervisor.runs.lasting import LastingRun
from etabli.supervisor.runs.rehearsal import rehearsed
from etabli.supervisor.runs.table import RunTable, new_run_id


def starts_of(command: StartGroup) -> list[Start]:
    """One for each run. Their prompts' ids follow from the command's, so a retry finds the same runs."""
    if not command.rivals:
        raise Refusal("bad_group", "it needs two runs at least")
    if command.resume is not None:
        raise Refusal("bad_group", "its runs cannot resume a session")
    if command.worktree is not None:
        raise Refusal("bad_group", "its runs cannot share a named branch")
    shared = {name: getattr(command, name) for name in Start.__struct_fields__}
    first = replace(Start(**shared), new_worktree=True)
    # Only the first run takes `terminal` and `driver`: a rival's agent may have no terminal.
    plain = replace(first, terminal=False, driver=None)
    rivals = (replace(plain, **asdict(each)) for each in command.rivals)
    prompt = command.prompt or uuid.uuid4()
    return [
        replace(each, prompt=uuid.uuid5(prompt, str(index))) for index, each in enumerate((first, *rivals))
    ]


async def open_group(runs: RunTable, starts: list[Start]) -> list[LastingRun]:
    await _check(runs, [each for each in starts if not runs.find(new_run_id(each.prompt))])
    group, opened = new_run_id(starts[0].prompt), list[LastingRun]()
    # One at a time, since git's own locks would refuse the second of two worktrees made at once.
    for start in starts:
        first = opened[0].run if opened else None
        opened.append(await runs.open(start, adjust=functools.partial(_in_group, group, first)))
    return opened


def _in_group(group: str, first: Run | None, record: Record) -> Record:
    """Puts the run in the group, and starts it from the first run's commit. The base could have moved since
    that run opened."""
    if first:
        launch = replace(record.launch, base=first.base, base_commit=first.base_commit)
        record = replace(record, launch=launch)
    return edits.with_run(record, group=group)


async def _check(runs: RunTable, starts: list[Start]) -> None:
    """Checks that every run could open. One refusal asks for consent to all that any of the agents would
    load."""
    trials: dict[str, Record] = {}
    for start in starts:
        try:
            checked, cwd = await runs.checked(start, remembers_consent=True)
        except Refusal as refusal:
            if refusal.problem.code != "agent_cannot":
                raise
            agent = title_of(start.agent or DEFAULT_AGENT)
            raise Refusal("bad_group", f"its agent {agent} cannot {refusal.problem.subject}") from refusal
        record = runs.first_record(new_run_id(), replace(checked, new_worktree=False, base=None), cwd)
        trials[record.summary.run.agent] = replace(record, launch=replace(record.launch, mark_trusted=False))
    if len(trials) < 2:
        return  # The first opening makes the same checks.
    refusals: dict[str, Refusal] = {}

    async def rehearse(agent: str) -> None:
        try:
            async with rehearsed(trials[agent], Rehearsal(None, needs_transcript=False), runs.around):
                pass
        except Refusal as refusal:
            refusals[agent] = refusal

    async with trio.open_nursery() as nursery:
        for agent in trials:
            nursery.start_soon(rehearse, agent)
    if met := [refusals[agent] for agent in trials if agent in refusals]:
        raise _as_one(met, cwd)


def _as_one(refusals: list[Refusal], folder: Path) -> Refusal:
    if final := next((each for each in refusals if each.problem.code != "untrusted"), None):
        return final
    powers = {power.id: power for each in refusals for power in each.problem.powers}
    return Refusal.untrusted(folder, list(powers.values()))
