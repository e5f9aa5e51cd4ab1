"""Has the service restart in place, on the code that is installed now."""

import contextlib

import trio

from etabli.ops.client.connection import ServiceGone, connect
from etabli.protocol.commands import Reload
from etabli.supervisor.setup.home import Home

_HANG_UP_SECONDS = 90


async def reload_service(home: Home) -> None:
    """Returns once the old supervisor has hung up. The next connection reaches the new one."""
    async with connect(home) as client:
        await client.call(Reload())
        with contextlib.suppress(ServiceGone), trio.move_on_after(_HANG_UP_SECONDS):
            await client.event()  # No event comes, so this ends only with the connection.
