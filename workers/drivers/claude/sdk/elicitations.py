"""What an MCP server asks of the person: to fill in a form, or to visit an address."""

import contextlib
from collections.abc import Awaitable, Callable

import trio

from etabli.workers.drivers.claude.live.verdicts import elicitation_result
from etabli.workers.drivers.claude.sdk.cli import CliError, Message
from etabli.workers.run.requests import Requests, elicitation_for

# Takes the id of the CLI's request, and the response to it.
Reply = Callable[[str, Message], Awaitable[None]]


class Elicitations:
    def __init__(self, requests: Requests, reply: Reply, nursery: trio.Nursery) -> None:
        self._requests = requests
        self._reply = reply
        self._nursery = nursery
        self._waits: dict[str, trio.CancelScope] = {}

    def asked(self, id: str, asked: Message) -> None:
        self._waits[id] = trio.CancelScope()
        self._nursery.start_soon(self._put_to_person, id, asked)

    def withdrawn(self, id: str) -> None:
        if wait := self._waits.get(id):
            wait.cancel()

    async def _put_to_person(self, id: str, asked: Message) -> None:
        # If the reply fails, the CLI is gone, and another task is saying so.
        with self._waits[id], contextlib.suppress(CliError):
            settled = await self._requests.ask(elicitation_for(str(asked.get("mcp_server_name")), asked))
            self._requests.decisions.record(settled)
            await self._reply(id, elicitation_result(settled))
        del self._waits[id]
