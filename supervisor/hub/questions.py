"""What the hub asks of the machines in reach, over its own connections."""

import contextlib
from collections.abc import Awaitable, Callable
from typing import TypeVar

import msgspec
import trio
from msgspec.structs import replace

from etabli.protocol.commands import ListRuns, LocateRun, OfferPlace
from etabli.protocol.drivers import DEFAULT_AGENT
from etabli.protocol.limits import MACHINE_LISTING_BYTES, MACHINE_RUNS
from etabli.protocol.refusals import Problem, Refusal
from etabli.protocol.replies.hub import Place, RepositoryMarks
from etabli.protocol.run import Run
from etabli.supervisor.hub.remote_runs import RemoteRuns
from etabli.supervisor.hub.run_rows import rows_from
from etabli.supervisor.machines.remote_client import RemoteClient
from etabli.supervisor.machines.table import MachineTable

_Value = TypeVar("_Value")

# How long a question to every machine waits for the slowest. Looking for a clone starts two helpers.
_ASKING_SECONDS = 3
_SEARCHING_SECONDS = 5


class Questions:
    def __init__(self, machines: MachineTable, remote: RemoteRuns) -> None:
        self.clients: dict[str, RemoteClient] = {}
        self._machines = machines
        self._remote = remote

    def client_of(self, machine: str) -> RemoteClient:
        if client := self.clients.get(self._machines.get(machine).name):
            return client
        raise Refusal("machine_unreachable", machine)

    async def archived_runs(self) -> list[Run]:
        async def ask(machine: str, client: RemoteClient) -> list[Run]:
            if "listing" not in client.welcome.features:
                return []  # It would ignore the question's fields, and list its live runs.
            reply = await client.ask(ListRuns("archived", here=True))
            if len(reply) > MACHINE_LISTING_BYTES:
                return []
            listed = msgspec.json.decode(reply, type=list[msgspec.Raw])
            runs = await rows_from(listed[-MACHINE_RUNS:], machine)
            # Leave out a run whose id is taken, but keep the link: archiving is how a person gets rid of such
            # a run.
            return [run for run in runs if not self._remote.foreign_in(run, machine)]

        return [run for runs in (await self._ask_all(ask, _ASKING_SECONDS)).values() for run in runs]

    async def machine_of(self, run: str) -> str:
        if (listed := self._remote.find(run)) and listed.machine:
            return listed.machine
        # Wait for every machine. If the first answer won, a machine could claim another's run and be sent its
        # messages.
        claims = await self._ask_all(
            lambda _, client: client.call(LocateRun(run, here=True)), _ASKING_SECONDS
        )
        if len(claims) != 1:
            raise Refusal("foreign_run" if claims else "unknown_run", run)
        return next(iter(claims))

    async def offers(self, marks: RepositoryMarks, agents: tuple[str, ...] = ()) -> list[Place]:
        async def ask(machine: str, client: RemoteClient) -> Place | None:
            problem = self._machines.get(machine).row.problem
            can_run = _can_run(set(agents or (DEFAULT_AGENT,)), client.welcome.features, problem)
            return await client.call(OfferPlace(marks, agents)) if can_run else None

        offers = await self._ask_all(ask, _SEARCHING_SECONDS)
        return [replace(place, machine=machine) for machine, place in offers.items() if place]

    async def _ask_all(
        self, ask: Callable[[str, RemoteClient], Awaitable[_Value]], seconds: float
    ) -> dict[str, _Value]:
        """Leaves out the machines that are out of reach, refuse, or take too long."""
        answers = {}

        async def ask_one(machine: str, client: RemoteClient) -> None:
            with contextlib.suppress(Refusal, ValueError, RecursionError), trio.move_on_after(seconds):
                answers[machine] = await ask(machine, client)

        async with trio.open_nursery() as nursery:
            for each in self.clients.items():
                nursery.start_soon(ask_one, *each)
        return answers


def _can_run(agents: set[str], features: tuple[str, ...], problem: Problem | None) -> bool:
    """Rules out the machines that would offer a place, though a run of these agents would fail there."""
    # An older machine has only the default agent, and would ignore the `agents` of the question.
    if "agents" not in features and agents != {DEFAULT_AGENT}:
        return False
    # A machine with a problem has no runs at work, so it would always seem to have the most room.
    # The hub checks only the default agent's credentials, and the other agents do not need those.
    if problem and problem.code == "no_credentials_there":
        return DEFAULT_AGENT not in agents
    return problem is None
