"""How an agent's process is ended, and what its exit code tells."""

import signal
from typing import Protocol

import trio

from etabli.protocol.run import StopStep


class _Process(Protocol):
    """trio's, or the one of anyio that the SDK starts."""

    def terminate(self) -> None: ...
    def kill(self) -> None: ...
    async def wait(self) -> int: ...


def how_it_exited(code: int | None) -> str | None:
    """Words to put after the agent's name, such as "exited with code 1". None if it has not exited."""
    if code is None:
        return None
    if code < 0:
        return f"was killed by signal {-code} ({signal.strsignal(-code)})"
    return f"exited with code {code}"


def step_that_ended(step: StopStep, code: int | None) -> StopStep:
    """Counts a stop as a kill if a signal other than SIGTERM ended the agent.

    The agent then had no time to end its tools or to remove its files.
    """
    return "kill" if code and code < 0 and code != -signal.SIGTERM else step


async def end_by_signals(process: _Process, deadline: float) -> StopStep:
    """Sends SIGTERM, and SIGKILL at the deadline. Gives the step that ended the process."""
    with trio.move_on_at(deadline):
        process.terminate()
        await process.wait()
        return "terminate"
    process.kill()
    await process.wait()
    return "kill"
