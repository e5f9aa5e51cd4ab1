"""One agent's process, from its start to the step that ends it."""

import os
import subprocess
from collections.abc import Awaitable, Callable, Mapping
from typing import Self

import trio

from etabli.protocol.limits import STOP_SECONDS
from etabli.protocol.private.run_folder import AGENT_VARIABLE, RUN_VARIABLE, port_variable
from etabli.protocol.run import Run, StopStep
from etabli.workers.drivers.acp.peer import Listener, Peer
from etabli.workers.drivers.acp.profiles.profile import Start
from etabli.workers.drivers.exits import end_by_signals, how_it_exited, step_that_ended

# Deadlines from the start of a stop: for the turn to end, then for the agent to exit. Codex takes two seconds
# to exit.
_TURN_SECONDS = 1
_CLOSE_SECONDS = 3.5
# After the agent exits, its output gets this long to end. After its output ends, it gets this long to exit.
_LAST_WORDS_SECONDS = 0.5


def environment_of(run: Run, given: Mapping[str, str]) -> dict[str, str]:
    """PWD is set too, since an agent can read it instead of asking for its working folder."""
    marks = {RUN_VARIABLE: run.run, AGENT_VARIABLE: run.run, "PWD": run.cwd}
    return {**os.environ, **given, **port_variable(run), **marks}


class AgentProcess:
    def __init__(self, process: trio.Process, listener: Listener) -> None:
        assert process.stdin
        assert process.stdout
        self._process = process
        self.pid = process.pid
        self.peer = Peer(process.stdout, process.stdin, listener)

    @classmethod
    async def spawn(cls, start: Start, cwd: str, listener: Listener) -> Self:
        """Its stderr is the worker's, which is the run's log."""
        process = await trio.lowlevel.open_process(
            list(start.command), stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=cwd, env=start.env
        )
        return cls(process, listener)

    @property
    def has_given_up(self) -> bool:
        """Whether it exited with an error of its own, rather than by a signal."""
        return self._process.returncode == 1

    async def follow(self) -> str:
        """Serves the link for as long as it lasts. Returns why it ended, in words that follow a name."""
        fault = ""
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._cancel_after_exit, nursery.cancel_scope)
            fault = await self.peer.serve()
            await trio.sleep(_LAST_WORDS_SECONDS if self._process.returncode is None else 0)
            nursery.cancel_scope.cancel()
        return how_it_exited(self._process.returncode) or fault

    async def _cancel_after_exit(self, following: trio.CancelScope) -> None:
        """A descendant can hold the agent's output open after the agent is gone."""
        await self._process.wait()
        await trio.sleep(_LAST_WORDS_SECONDS)
        following.cancel()

    async def stop(self, end_turn: Callable[[], Awaitable[None]]) -> StopStep:
        return step_that_ended(await self._escalate(end_turn), self._process.returncode)

    async def _escalate(self, end_turn: Callable[[], Awaitable[None]]) -> StopStep:
        """Asks first, so that the agent stores its partial answer and ends its tools."""
        start = trio.current_time()
        with trio.move_on_at(start + _TURN_SECONDS):
            await end_turn()
        self.peer.close_input()
        with trio.move_on_at(start + _CLOSE_SECONDS):
            await self._process.wait()
            return "close"
        return await end_by_signals(self._process, start + STOP_SECONDS)

    async def kill(self) -> None:
        self._process.kill()
        await self._process.wait()
