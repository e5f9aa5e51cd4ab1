"""How a move or a rewind replaces a run with its successor.

A session has one writer, so the successor opens only once the run is gone. A refusal at that point would
cost the run. So a worker rehearses the opening first, and room on the disk is kept for it.
"""

import trio
from msgspec.structs import replace

from etabli.protocol.commands import Move, Open, Replay, Rewind
from etabli.protocol.drivers import MOVES_TO
from etabli.protocol.private.abilities import check_command
from etabli.protocol.private.pipe import Summary
from etabli.protocol.private.run_folder import Rehearsal
from etabli.protocol.refusals import Refusal
from etabli.protocol.run import Run
from etabli.supervisor.folders.pasted import find_folder
from etabli.supervisor.runs import records
from etabli.supervisor.runs.actor import RunActor
from etabli.supervisor.runs.consent import check_consent, remember_consent
from etabli.supervisor.runs.ending import is_empty
from etabli.supervisor.runs.lasting import LastingRun, has_conversation
from etabli.supervisor.runs.rehearsal import rehearsed
from etabli.supervisor.runs.table import RunTable, new_run_id


async def replace_run(runs: RunTable, run: LastingRun, command: Move | Rewind) -> Run:
    """Gives the successor. After a rewind the original conversation is kept, since the new run has a fork."""
    check_command(run.run, command)
    if isinstance(command, Move):
        records.check_can_sandbox(MOVES_TO[run.run.driver], is_wanted=run.run.sandbox)
    actor = run.actor or await runs.waker.wake_now(run)
    while actor in runs.replacing:
        await runs.replacing[actor].wait()
    if runs.around.is_closed or not actor.advance("replace"):
        raise _not_replaced(runs, actor)
    runs.replacing[actor] = trio.Event()
    try:
        # Shielded, since the client can go away between the stop and the opening.
        with trio.CancelScope(shield=True):
            return (await _replace(runs, run, actor, command)).run
        raise AssertionError("nothing cancels that scope")
    finally:
        actor.advance("give_up")  # This does nothing if the successor has taken the place.
        runs.replacing.pop(actor).set()
        runs.around.places.review()


async def _replace(runs: RunTable, run: LastingRun, actor: RunActor, command: Move | Rewind) -> LastingRun:
    cwd = await find_folder(actor.run.cwd, runs.around.environment.home)
    if isinstance(command, Rewind):
        await runs.history.ask(Replay(actor.run.stored_session or "", before=command.prompt))
    await remember_consent(runs.around.folder.parent, cwd, command)
    # The folder can have gained powers since the run opened.
    earlier = actor.record.launch.agreed or ()
    agreed = await check_consent(
        runs.around, actor.run.agent, str(cwd), trust=command.trust, agreed=command.agreed, earlier=earlier
    )
    trial = runs.first_record(new_run_id(), _successor_of(actor, command, agreed), cwd)
    rehearsal = Rehearsal(actor.run.worker_pid, _needs_transcript(actor.summary, command))
    async with rehearsed(records.succeeding(trial, actor.record), rehearsal, runs.around):
        must_exist = _needs_transcript(actor.summary, command)
        if not actor.advance("rehearsed", "rewound" if isinstance(command, Rewind) else "moved"):
            raise _not_replaced(runs, actor)
        await actor.over.wait()
        opening = _successor_of(actor, command, agreed)
        if opening.resume and await is_empty(runs.history, opening.resume, must_exist=must_exist):
            opening = replace(opening, resume=None, fork=False, before=None)
    if run.actor or not actor.advance("hand_over"):
        raise _not_replaced(runs, actor)
    return await runs.start(
        records.succeeding(runs.first_record(new_run_id(), opening, cwd), run.record()), run
    )


def _not_replaced(runs: RunTable, actor: RunActor) -> Refusal:
    return Refusal("shutting_down") if runs.around.is_closed else Refusal("run_ended", actor.id)


def _needs_transcript(summary: Summary, command: Move | Rewind) -> bool:
    """Whether a missing transcript would lose a conversation. If not, the successor can begin a new one."""
    has_begun = has_conversation(summary.run) or bool(summary.run.title and summary.last_turn)
    return has_begun or isinstance(command, Rewind)


def _successor_of(actor: RunActor, command: Move | Rewind, agreed: tuple[str, ...]) -> Open:
    run = actor.run
    before = command.prompt if isinstance(command, Rewind) else None
    return Open(
        run.cwd,
        resume=run.stored_session,
        fork=bool(before or (run.forked_from and not run.session)),
        before=before or (None if run.session else run.forked_before),
        mode=run.mode,
        # A session remembers the model of its last answer, which a rewind can take away.
        model=run.next_model or (run.model if before else None),
        effort=run.effort,
        extra_folders=run.extra_folders,
        sandbox=run.sandbox,
        agent=run.agent,
        variables=actor.record.launch.variables,
        trust=command.trust,
        agreed=agreed,
        driver=MOVES_TO[run.driver] if isinstance(command, Move) else run.driver,
    )
