"""answer."""

import sys
from argparse import Namespace

import msgspec

from etabli.ops.client import holding
from etabli.ops.client.connection import Client, OutOfReach, connect, rejoining
from etabli.ops.errors import CommandError
from etabli.protocol.commands import (
    Answer,
    Answers,
    HoldAnswer,
    Show,
)
from etabli.protocol.private.pipe import first_id
from etabli.protocol.thread import Verdict


async def answer(options: Namespace) -> None:
    decision = options.decision or await _decision_of_option(options)
    if options.message and decision != "deny":
        raise CommandError("--message goes with deny alone; `etabli send` says anything else.")
    try:
        answers = options.answers and msgspec.json.decode(options.answers, type=Answers)
    except msgspec.DecodeError as error:
        raise CommandError(f"--answers must be a JSON object of questions and answers: {error}.") from error
    command = Answer(
        options.run, options.request, decision, options.message, answers or None, option=options.option
    )

    async def deliver(hub: Client) -> None:
        try:
            async with hub.through(await hub.machine_of(options.run)) as client:
                await _give(client, command)
        except OutOfReach as lost:
            held = await hub.call(HoldAnswer.of(lost.machine, command))
            if (held.decision, held.text) != (command.decision, command.message):
                raise CommandError(
                    f"Nothing was kept: another answer to that request, {held.decision}, came first; "
                    f"`etabli machine held --dismiss {held.id}` takes it back."
                ) from lost
            holding.tell_held("answer", lost.machine)

    await rejoining(deliver)


async def _decision_of_option(options: Namespace) -> Verdict:
    try:
        async with connect(run=options.run) as client:
            requests = (await client.call(Show(options.run))).requests
    except OutOfReach as lost:
        raise CommandError(f"{lost.machine} is out of reach; give the option's decision too.") from lost
    named = (each for each in requests if first_id(each.id) == first_id(options.request))
    offered = (option for request in named for option in request.options if option.id == options.option)
    # If the option is not found, any decision will do: the run refuses the answer, and says whether the
    # option is unknown or the request is settled.
    return next((option.decision for option in offered), "deny")


async def _give(client: Client, answer: Answer) -> None:
    if (await client.call(answer)).accepted:
        return
    for request in (await client.call(Show(answer.run))).requests:
        if request.id != answer.request and first_id(request.id) == first_id(answer.request):
            raise CommandError(
                f"Nothing was allowed, because the file has changed. "
                f"The request waits as {request.id}; see `etabli show {answer.run}`."
            )
    print("That request was already settled.", file=sys.stderr)
