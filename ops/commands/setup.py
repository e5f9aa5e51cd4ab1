"""trust."""

from argparse import Namespace

from etabli.ops import printing
from etabli.ops.client.connection import connect
from etabli.protocol.commands import AgreeToCommands, ListProjectCommands


async def trust(options: Namespace) -> None:
    async with connect() as client:
        commands = (await client.call(ListProjectCommands(options.run))).not_agreed
        await client.call(AgreeToCommands(options.run, tuple(command.id for command in commands)))
    for command in commands:
        print(printing.visible(command.line, one_line=True))
