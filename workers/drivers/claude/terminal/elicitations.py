"""An MCP server's form or address, as a card.

The CLI shows its own dialog only once the hook has declined to answer. So a key pressed in the terminal
withdraws the card, and leaves the form to the keyboard.
"""

from typing import Any

import trio

from etabli.workers.drivers.claude.live.verdicts import Verdict, elicitation_result
from etabli.workers.drivers.claude.terminal.console import Console
from etabli.workers.run.requests import Requests, elicitation_for

# Beside the CLI's spinner.
WAITING = "answer the card, or press Enter to answer here"


async def elicit(console: Console, requests: Requests, call: dict[str, Any]) -> Verdict | None:
    async def until_key() -> None:
        await console.stirred.until(lambda: console.chose_at > since)
        nursery.cancel_scope.cancel()

    request, result, since = elicitation_for(call["mcp_server_name"], call), None, trio.current_time()
    async with trio.open_nursery() as nursery:
        nursery.start_soon(until_key)
        settled = await requests.ask(request)
        requests.decisions.record(settled)
        result = elicitation_result(settled)
        nursery.cancel_scope.cancel()
    return result
