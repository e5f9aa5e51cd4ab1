"""Puts MCP servers' questions to the person, until they answer or the CLI withdraws one."""

import contextlib
from collections.abc import Awaitable, Callable

import msgspec
import trio

from etabli.workers.drivers.claude.live.asking import Elicitation, verdict_on_form
from etabli.workers.drivers.claude.sdk.cli import CliError, Message
from etabli.workers.run.driver import Host

# Takes the id of the CLI's request, and the response to it.
Reply = Callable[[str, Message], Awaitable[None]]


class Elicitations:
    def __init__(self, host: Host, reply: Reply, nursery: trio.Nursery) -> None:
        self._host = host
        self._reply = reply
        self._nursery = nursery
        self._waits: dict[str, trio.CancelScope] = {}

    def asked(self, id: str, asked: Message) -> None:
        self._waits[id] = trio.CancelScope()
        self._nursery.start_soon(self._put_to_person, id, msgspec.convert(asked, Elicitation))

    def withdrawn(self, id: str) -> None:
        if wait := self._waits.get(id):
            wait.cancel()

    async def _put_to_person(self, id: str, asked: Elicitation) -> None:
        # If the reply fails, the CLI is gone, and another task is saying so.
        with self._waits[id], contextlib.suppress(CliError):
            await self._reply(id, await verdict_on_form(asked, self._host))
        del self._waits[id]
