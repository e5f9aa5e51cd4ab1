"""Where a run opens: on which machine, and in which of its folders, given a folder that was typed here."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from etabli.ops.client.connection import connect
from etabli.ops.client.machines import ANY
from etabli.ops.errors import CommandError
from etabli.ops.output.terminal import inert
from etabli.protocol.commands import FindPlaces, ListFolders
from etabli.protocol.refusals import Refusal
from etabli.supervisor.folders.pasted import resolve_folder


async def folder_on(machine: str | None, typed: str, agents: tuple[str, ...] = ()) -> str:
    """Translates a folder that was typed here into a folder of `machine`.

    A path that is absolute, or starts with `~`, is taken as a path over there. A relative path that exists
    here stands for its counterpart: a clone of the same repository, or else the same place under the home.
    """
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
    # The shell expanded `~` to this machine's home before we saw it, so turn that back into `~`.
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
    """Chooses the machine for an opening, and gives the opening's fields with that machine's folders.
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
    # If no machine has room, take the first anyway: it refuses with the reason, or makes the run wait.
    best = next((each for each in places if each.free or not needs_free_place), places[0] if places else None)
    if best is None or best.machine is None:
        return None, folder
    if sys.stderr.isatty():
        print(inert(f"On {best.machine}, in {best.folder}"), file=sys.stderr)
    return best.machine, best.folder
