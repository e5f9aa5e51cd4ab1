"""What commands do to the record of a run that has no worker. Each gives the new record. No I/O."""

import uuid
from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from etabli.protocol import commands
from etabli.protocol.private.queueing import TYPED, check_fits, still_waiting, with_accepted
from etabli.protocol.private.run_folder import Record
from etabli.protocol.private.run_limits import under_limits
from etabli.protocol.refusals import Problem, Refusal
from etabli.protocol.run import Run
from etabli.protocol.state import Queued


def with_run(record: Record, run: Run | None = None, /, **fields: object) -> Record:
    run = under_limits(replace(run or record.summary.run, **fields))
    return replace(record, summary=replace(record.summary, run=run))


def with_queue(record: Record, queue: Sequence[Queued], **fields: object) -> Record:
    fields |= {} if queue else {"queue_paused": False}
    if not queue and record.summary.run.outcome != "interrupted":
        fields |= {"was_cut": False}  # No turn was cut, only the wait for a place, which is now needless.
    return with_run(
        replace(record, summary=replace(record.summary, queue=tuple(queue))), queued=len(queue), **fields
    )


def with_draft(record: Record, text: str) -> Record:
    return with_run(replace(record, summary=replace(record.summary, draft=text)), has_draft=bool(text))


def with_typed_as_draft(record: Record) -> Record:
    """Moves what was typed in a terminal and never sent from the queue to the draft, so it cannot start."""
    queue, draft = record.summary.queue, record.summary.draft
    typed = [each.text for each in queue if each.id.startswith(TYPED)]
    sent = [each for each in queue if not each.id.startswith(TYPED)]
    return with_draft(with_queue(record, sent), "\n\n".join(filter(None, (*typed, draft))))


def with_message(record: Record, send: commands.Send, images: int) -> Record:
    record = with_typed_as_draft(record)
    prompt, queue = Queued(str(send.prompt), send.text, images), record.summary.queue
    check_fits(queue, prompt)
    accepted = replace(record, accepted=with_accepted(record.accepted, prompt.id))
    return with_queue(accepted, (prompt, *queue) if send.first else (*queue, prompt))


def with_message_to_continue(record: Record) -> Record:
    """Puts a message at the head of the queue, even a full one, to continue the work that the cap cut."""
    prompt = Queued(str(uuid.uuid4()), commands.CONTINUE_TEXT)
    accepted = replace(record, accepted=with_accepted(record.accepted, prompt.id))
    return with_queue(accepted, (prompt, *record.summary.queue))


def without_message(record: Record, id: str) -> Record:
    """Forgets its id too, so that the message can be sent again."""
    record = replace(record, accepted=tuple(each for each in record.accepted if each != id))
    return with_queue(record, [each for each in record.summary.queue if each.id != id])


def not_waiting(record: Record, **fields: object) -> Record:
    return with_run(record, waits_since=None, queue_paused=bool(record.summary.queue), **fields)


def with_obstacle(record: Record, problem: Problem | None) -> Record:
    """Drops the problem's details. A list of powers can run to pages, and the refusal of `wake` has it."""
    if problem and problem.details:
        problem = Refusal(problem.code, problem.subject).problem
    return with_run(record, obstacle=problem)


def edited(record: Record, command: commands.LastingCommand[Any]) -> Record:
    run, queue = record.summary.run, record.summary.queue
    match command:
        case commands.Edit():
            prompt = replace(still_waiting(queue, command.prompt), text=command.text)
            check_fits(queue, prompt)
            return with_queue(record, [prompt if each.id == prompt.id else each for each in queue])
        case commands.Withdraw():
            prompt = still_waiting(queue, command.prompt)
            return with_queue(record, [each for each in queue if each is not prompt])
        case commands.Hold() | commands.Release():
            # A hold is a timer in a worker, so none is kept here. The message starts only if the run wakes.
            still_waiting(queue, command.prompt)
            return record
        case commands.SetDraft():
            return with_draft(record, command.text)
        case commands.MarkSeen():
            return with_run(record, run.once_seen(command.item, command.as_of, dismiss=command.dismiss))
        case commands.SetLineCounts():
            return with_run(record, added=command.added, removed=command.removed)
        case commands.SetTitle():
            return with_run(record, title=command.title, named=True)
        case commands.SetMode():
            run.check_mode(command.mode)
            return with_run(record, mode=command.mode)
        case commands.SetModel():
            return with_run(record, model=command.model, next_model=command.model, confirmed=False)
        case commands.SetEffort():
            return with_run(record, effort=command.effort)
    raise Refusal("run_ended", run.run)
