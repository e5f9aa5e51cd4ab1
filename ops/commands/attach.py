"""attach: a terminal run, in this shell's terminal."""

from argparse import Namespace
from functools import partial

from etabli.ops.client.attachment import Attachment, Remote, is_on_terminal
from etabli.ops.client.connection import connect
from etabli.ops.errors import CommandError
from etabli.protocol.commands import ReadTerminal, ResizeTerminal, Show, WriteTerminal
from etabli.protocol.private.abilities import lacking
from etabli.protocol.refusals import Refusal


async def attach(options: Namespace) -> None:
    id = options.run
    async with connect(run=id) as client:
        run = (await client.call(Show(id))).run
    if not {"screen", "move"} & {*run.capabilities}:
        raise lacking("screen")
    if run.ending or "screen" not in run.capabilities:
        raise Refusal("run_ended" if run.ending else "no_terminal", id)
    if not is_on_terminal():
        raise CommandError("attach needs a terminal; `etabli send` and `etabli show` work without one.")
    attachment = Attachment(
        Remote(partial(ReadTerminal, id), partial(WriteTerminal, id), partial(ResizeTerminal, id)),
        client.machine,
    )
    await attachment.serve()
    attachment.say_farewell(
        "The run has ended." if attachment.end else f"Detached. The run goes on: etabli attach {id}"
    )
