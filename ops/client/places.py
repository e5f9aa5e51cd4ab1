"""Which machine a command is for, and what a folder that was typed here means there."""

import contextlib
import os
import sys
from argparse import Namespace
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

import trio

from etabli.ops.client.connection import Client, connect
from etabli.ops.errors import CommandError
from etabli.ops.output.terminal import inert, one_line, show_status
from etabli.protocol.commands import FindPlaces, ListFolders, ShowSchedule
from etabli.protocol.refusals import Refusal
from etabli.supervisor.folders.pasted import resolve_folder

# In place of a machine's name.
ANY, ALL = "any", "all"

_Answer = TypeVar("_Answer")


async def folder_on(machine: str | None, typed: str, agents: tuple[str, ...] = ()) -> str:
    """A path that is absolute, or starts with `~`, names a folder of that machine. A relative one that is a
    folder here names its counterpart: a clone of its repository, or else the same place under the home."""
    if machine is None:
        # The service does not know this command's working folder.
        return str(resolve_folder(typed, Path(), Path.home()))
    is_relative = not typed.startswith(("/", "~"))
    if is_relative and not Path(typed).is_dir():
        return typed
    here = Path(os.path.realpath(typed) if is_relative else typed)
    async with connect() as hub:
        for place in await hub.call(FindPlaces(str(here), agents=agents)) if is_relative else ():
            if place.machine == machine:
                return place.folder
    homes = [home for home in (Path.home(), Path.home().resolve()) if here.is_relative_to(home)]
    # The shell has made `~` this machine's home.
    if homes and (is_relative or not await _exists_on(machine, str(here))):
        return str("~" / here.relative_to(homes[0]))
    return str(here) if is_relative else typed


async def _exists_on(machine: str, folder: str) -> bool:
    async with connect(machine=machine) as client:
        try:
            await client.call(ListFolders(folder))
        except Refusal:
            return False
    return True


async def in_place(
    opening: dict[str, Any],
    machine: str | None,
    *,
    needs_free_place: bool = False,
    rivals: Iterable[str] = (),
) -> tuple[str | None, dict[str, Any]]:
    """The machine for an opening, and its fields with the folders as that machine names them.
    `rivals` are the other agents that the machine must have."""
    found = {}
    agents = tuple(filter(None, (opening.get("agent"), *rivals)))
    if machine == ANY:
        if opening.get("resume"):
            raise CommandError("A session is resumed on its own machine; name it in place of `any`.")
        machine, found["folder"] = await _with_room(opening["folder"], agents, needs_free_place)
    elif "folder" in opening:
        found["folder"] = await folder_on(machine, opening["folder"], agents)
    extra = tuple([await folder_on(machine, each, agents) for each in opening.get("extra_folders", ())])
    return machine, opening | found | ({"extra_folders": extra} if extra else {})


async def _with_room(typed: str, agents: tuple[str, ...], needs_free_place: bool) -> tuple[str | None, str]:
    folder = await folder_on(None, typed)
    async with connect() as hub:
        places = await hub.call(FindPlaces(folder, agents=agents))
    # With no room anywhere, the best of them says so, or has the run wait.
    best = next((each for each in places if each.free or not needs_free_place), places[0] if places else None)
    if best is None or best.machine is None:
        return None, folder
    if sys.stderr.isatty():
        print(inert(f"On {best.machine}, in {best.folder}"), file=sys.stderr)
    return best.machine, best.folder


async def ask_each(
    machine: str | None, ask: Callable[[Client], Awaitable[_Answer]]
) -> dict[str | None, _Answer]:
    """Asks one machine or, side by side, `all`. Of those, one that fails is named and left out."""
    if machine != ALL:
        async with connect(machine=machine) as client:
            return {machine: await ask(client)}
    answers: dict[str | None, _Answer] = {}

    async def ask_one(name: str | None) -> None:
        try:
            async with connect(machine=name) as client:
                answers[name] = await ask(client)
        except (CommandError, Refusal) as error:
            show_status("")
            why = one_line(str(error))
            print(f"Left out: {name or 'this machine'}. {why}", file=sys.stderr)

    async with connect() as hub:
        names = [None, *(each.name for each in await hub.machines())]
    async with trio.open_nursery() as nursery:
        for name in names:
            nursery.start_soon(ask_one, name)
    return {name: answers[name] for name in names if name in answers}


def stamp(asked: str | None, machine: str | None) -> dict[str, str | None]:
    """For `--json`, whose objects name their machine only with `--machine`."""
    return {"machine": machine} if asked else {}


@contextlib.asynccontextmanager
async def connect_to_schedule(options: Namespace) -> AsyncIterator[Client]:
    async with connect(machine=options.machine) as client:
        machine = None if options.machine else await _machine_of_schedule(client, options.schedule)
        async with client.through(machine) as owner:
            yield owner


async def _has_schedule(client: Client, id: str) -> bool:
    try:
        await client.call(ShowSchedule(id))
    except Refusal as refusal:
        return refusal.problem.code != "unknown_schedule"
    return True


async def _machine_of_schedule(hub: Client, id: str) -> str | None:
    machines = await hub.machines()
    if not machines or await _has_schedule(hub, id):
        return None
    owners: list[str] = []
    silent: list[str] = []

    async def ask(name: str, asking: trio.CancelScope) -> None:
        try:
            async with connect(machine=name) as client:
                if await _has_schedule(client, id):
                    owners.append(name)
                    asking.cancel()
        except (CommandError, Refusal):
            silent.append(name)

    async with trio.open_nursery() as nursery:
        for each in machines:
            if "schedules" not in each.lacks:
                nursery.start_soon(ask, each.name, nursery.cancel_scope)
    if silent and not owners:
        raise CommandError(
            f"There is no schedule {id} on the machines in reach; {', '.join(silent)} did not answer."
        )
    return owners[0] if owners else None
