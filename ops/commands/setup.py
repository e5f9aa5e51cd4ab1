"""setup and trust."""

import sys
from argparse import Namespace

import trio

from etabli.ops.client.connection import Client, connect, rejoining
from etabli.ops.errors import CommandError
from etabli.ops.output import holdups
from etabli.ops.output.refusals import telling_remedy
from etabli.ops.output.terminal import inert, one_line
from etabli.protocol.commands import AgreeToCommands, ListProjectCommands, ReadSetup, ResolveSetup, Show
from etabli.protocol.refusals import Refusal
from etabli.protocol.run import Run

_LOOK_SECONDS = 0.2


async def trust(options: Namespace) -> None:
    async with connect(run=options.run) as client:
        commands = (await client.call(ListProjectCommands(options.run))).not_agreed
        await client.call(AgreeToCommands(options.run, tuple(command.id for command in commands)))
    for command in commands:
        print(one_line(command.line))
    if not commands:
        print("There is nothing new to agree to.")


async def setup(options: Namespace) -> None:
    if options.choice:
        async with connect(run=options.run) as client:
            with telling_remedy(options.run):
                await client.call(ResolveSetup(options.run, options.choice))
    if options.choice != "skip":
        await rejoining(_OutputFollower(options.run).follow, run=options.run)


class _OutputFollower:
    def __init__(self, run: str) -> None:
        self._run = run
        self._attempt: float | None = None
        self._offset = 0

    async def follow(self, client: Client) -> None:
        while True:
            run = (await client.call(Show(self._run))).run
            if run.setup is None:
                raise Refusal("no_setup", self._run)
            # In these two states the log still holds the output of the previous attempt.
            if run.setup.status not in ("due", "mending"):
                await self._print_news(client, run.setup.started_at)
            if run.setup.needs_person or not run.setup.holds_messages or _is_at_rest(run):
                break
            await trio.sleep(_LOOK_SECONDS)
        if run.setup.holds_messages:
            held = holdups.by_setup(run, is_output_shown=True)
            raise CommandError(held or "The setup waits for the run to wake.")

    async def _print_news(self, client: Client, attempt: float | None) -> None:
        if attempt != self._attempt:
            self._attempt, self._offset = attempt, 0
        while (piece := await client.call(ReadSetup(self._run, self._offset))).text:
            print(inert(piece.text) if sys.stdout.isatty() else piece.text, end="", flush=True)
            self._offset = piece.end


def _is_at_rest(run: Run) -> bool:
    return run.ending is not None and not run.is_busy
