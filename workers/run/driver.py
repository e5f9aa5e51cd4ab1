"""What a run needs of the code that runs its agent."""

import abc
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any, NamedTuple

import trio

from etabli.protocol import commands
from etabli.protocol.consent import Power
from etabli.protocol.handlers import Result, handles
from etabli.protocol.modes import Mode
from etabli.protocol.private.pipe import Attachment
from etabli.protocol.private.run_folder import Launch, Rehearsal, RunFolder
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.changes import RewindPreview
from etabli.protocol.replies.listings import Resource, SlashCommand
from etabli.protocol.replies.runs import Answered
from etabli.protocol.run import Run, StopStep
from etabli.protocol.state import Queued, RunState
from etabli.workers.run.live_state import LiveState
from etabli.workers.run.requests import Requests


class Host(NamedTuple):
    """What a run lends its driver."""

    live: LiveState
    requests: Requests
    launch: Launch
    folder: RunFolder
    # To be called just before the agent's process starts, so that it cannot outlive the worker.
    arm_guard: Callable[[], None]
    # To be awaited before each tool runs, with the agent's own id for the turn if it has one.
    before_tool: Callable[[str | None], Awaitable[None]]


class Driver(abc.ABC):
    """One way to run an agent. It tells what happens by applying events, and asks people through `requests`.

    It also has a handler for `rename`, for `read_output`, and for each command of its capabilities.
    """

    def __init__(self, host: Host) -> None:
        self.host = host
        self.live = host.live
        self.state = host.live.state
        # Held while something is put to the agent, so that a prompt never overtakes an interrupt.
        self.input_lock = trio.Lock()

    @classmethod
    @abc.abstractmethod
    def open(cls, launch: Launch, run: Run) -> tuple[Launch, RunState]:
        """Makes the checks of an opening and reads the stored session, or refuses. It starts no agent."""

    @classmethod
    def powers_to_agree(cls, folder: Path, launch: Launch) -> list[Power]:
        """What the folder's files would make the agent run or allow, and that `open` needs consent for."""
        return []

    @classmethod
    @abc.abstractmethod
    def rehearse(cls, rehearsal: Rehearsal, launch: Launch) -> None:
        """Refuses if this run could not take over the session of the live run that it is to replace."""

    @abc.abstractmethod
    async def drive(self) -> None:
        """Starts the agent when it is needed, and follows it until cancelled. A failure is an `EndBegan`."""

    def is_ready(self) -> bool:
        """Whether the agent can take a prompt now. It is asked between turns, until it says so."""
        return True

    @abc.abstractmethod
    async def send(self, prompt: Queued, images: tuple[Attachment, ...]) -> bool:
        """False if the agent never got the prompt, which then goes back to the queue."""

    async def steer(self, prompt: Queued, images: tuple[Attachment, ...]) -> bool:
        """As `send`, during a turn. `SteerTaken` follows, or `TurnStarted` if the turn had just ended."""
        raise NotImplementedError("only a driver with the capability is asked")

    def answer(self, answer: commands.Answer, device: str) -> Result[Answered]:
        return Answered(self.host.requests.answer(answer, device))

    @abc.abstractmethod
    async def interrupt(self, turn: str | None) -> None:
        """Stops the present turn. Given a turn's id, it must touch no other."""

    @abc.abstractmethod
    async def set_mode(self, mode: Mode) -> None:
        """Applies the mode that the agent confirms, or refuses."""

    @abc.abstractmethod
    async def stop(self) -> StopStep | None:
        """Ends the agent, with `drive` still running: gently at a stop, and at once after a failure."""

    @abc.abstractmethod
    async def close(self, step: StopStep | None) -> None:
        """Reads what the agent left behind, once `drive` is over."""

    # What a driver answers to the commands of a capability that it lacks.

    @handles(commands.ListCommands)
    def list_commands(self, _: commands.ListCommands) -> list[SlashCommand]:
        return []

    @handles(commands.ListServers)
    def list_servers(self, _: commands.ListServers) -> list[Resource]:
        return []

    @handles(commands.PreviewRewind)
    def preview_rewind(self, _: commands.PreviewRewind) -> RewindPreview:
        return RewindPreview(obstacle="terminal")

    @handles(commands.WorkerCommand)
    def refuse(self, command: commands.WorkerCommand[Any]) -> Any:
        raise Refusal(
            "only_in_terminal" if "screen" in self.state.run.capabilities else "no_terminal", command.run
        )
