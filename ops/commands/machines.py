"""The `machine` commands."""

import sys
from argparse import Namespace
from pathlib import Path

from msgspec.structs import replace

from etabli.ops.client import holding
from etabli.ops.client.connection import Client, connect
from etabli.ops.client.decoding import convert
from etabli.ops.output.terminal import inert, one_line, print_json, print_table, show_status
from etabli.ops.output.times import age
from etabli.ops.version import VERSION
from etabli.protocol import commands
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.machines import Machine

_STEPS = {
    "packing": "Packing Établi for {}",
    "copying": "Copying Établi to {}",
    "installing": "Installing Établi on {}",
    "starting": "Starting Établi on {}",
}


async def _follow(client: Client, name: str, command: commands.Command[Machine]) -> Machine:
    """Sends the command, and shows the machine's steps until the reply. There is no deadline, since an
    installation over a slow network can take very long."""
    await client.call(commands.WatchMachines())
    await client.post(command)
    try:
        while (event := await client.event())["type"] != "reply":
            for machine in convert(event.get("machines", []), list[Machine]):
                if machine.name == name:
                    show_status(_STEPS.get(machine.step or "", "Connecting to {}").format(name))
    finally:
        show_status("")
    return convert(event["value"], Machine)


def _tell_connected(machine: Machine) -> None:
    print(one_line(f"{machine.name} is connected, with Établi {machine.version}."))
    for note in notes_on(machine):
        print(note, file=sys.stderr)


def notes_on(machine: Machine) -> list[str]:
    notes = [machine.problem.message] if machine.problem else []
    if machine.lacks:
        remedy = (
            f"upgrade {machine.program}, then run `etabli reload` there"
            if machine.program
            else f"`etabli machine upgrade {machine.name}` adds them"
        )
        notes.append(f"It lacks {', '.join(machine.lacks)}; {remedy}.")
    return [one_line(note) for note in notes]


def _agrees_to_install(refusal: Refusal, command: commands.AddMachine) -> bool:
    can_install = refusal.problem.code in ("not_installed", "machine_too_old") and not command.program
    if command.install or not (can_install and sys.stdin.isatty() and sys.stderr.isatty()):
        return False
    fact = one_line(str(refusal).partition(";")[0])
    print(f"{fact}. Install {VERSION} there? [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


async def _add(command: commands.AddMachine) -> None:
    async with connect() as client:
        _tell_connected(await _follow(client, command.name, command))


async def add(options: Namespace) -> None:
    # The service does not know this command's working folder.
    config = options.ssh_config and str(Path(options.ssh_config).expanduser().absolute())
    command = commands.AddMachine(options.name, options.destination, config, options.program, options.install)
    try:
        await _add(command)
    except Refusal as refusal:
        if not _agrees_to_install(refusal, command):
            raise
        await _add(replace(command, install=True))


async def reconnect(options: Namespace) -> None:
    async with connect() as client:
        _tell_connected(await _follow(client, options.name, commands.ReconnectMachine(options.name)))


async def upgrade(options: Namespace) -> None:
    async with connect() as client:
        _tell_connected(await _follow(client, options.name, commands.UpgradeMachine(options.name)))


async def remove(options: Namespace) -> None:
    async with connect() as client:
        await client.call(commands.RemoveMachine(options.name))
        if any(each.machine == options.name for each in await client.call(commands.ListHeld())):
            print("Some of what was held for it was not delivered: etabli machine held", file=sys.stderr)


async def list_machines(options: Namespace) -> None:
    async with connect() as client:
        listed = await client.call_json(commands.ListMachines())
    if options.json:
        print_json(listed)
        return
    if not (machines := convert(listed, list[Machine])):
        print("No other machines; `etabli machine add NAME DESTINATION` adds one.")
        return
    rows = [
        [
            each.name,
            each.step or each.state,
            age(client.welcome.now - each.since),
            one_line(each.version or "-"),
            f"{each.awake} of {each.max_runs}" if each.max_runs else "-",
            each.destination,
        ]
        for each in machines
    ]
    print_table([["NAME", "STATE", "FOR", "VERSION", "AWAKE", "DESTINATION"], *rows])
    for each in machines:
        for note in notes_on(each):
            print(f"{each.name}: {note}")


async def held(options: Namespace) -> None:
    async with connect() as client:
        if options.dismiss is not None:
            await client.call(commands.DismissHeld(options.dismiss))
            return
        found = await client.call(commands.ListHeld())
    if options.json:
        print_json(found)
        return
    for each in found:
        waited = age(client.welcome.now - each.held_at)
        print(inert(f"{each.id}  {holding.fate(each)}  {each.machine}  {each.run}  {waited}"))
        for line in (*holding.content(each).split("\n"), *([each.problem.message] if each.problem else ())):
            print(f"    {inert(line)}")
    if not found:
        print("Nothing is held.")
