"""shell and preview: the person's own shells in a run's folder, and the ports that the run listens on."""

from argparse import Namespace
from functools import partial

from etabli.ops.client.attachment import Attachment, Remote, is_on_terminal
from etabli.ops.client.connection import Client, connect
from etabli.ops.errors import CommandError
from etabli.ops.output.terminal import one_line, print_json, print_table
from etabli.protocol.commands import (
    CloseShell,
    ListPorts,
    ListShells,
    OpenPreview,
    OpenShell,
    ReadShell,
    ResizeShell,
    RunScript,
    WriteShell,
)
from etabli.protocol.replies.shells import Shell


async def shell(options: Namespace) -> int:
    if options.tell and options.command is None:
        raise CommandError("--tell needs --command.")
    async with connect(run=options.run) as client:
        shells = await client.call(ListShells(options.run))
        if options.list or options.json:
            _print_list(shells, as_json=options.json)
            return 0
        if options.close is not None:
            await client.call(CloseShell(_named(options.close, shells, options.run).shell))
            return 0
        chosen = await _chosen(client, options, shells)
    if not is_on_terminal():
        print(chosen.shell)
        return 0
    return await _attach(chosen, options.run, client.machine)


async def _chosen(client: Client, options: Namespace, shells: list[Shell]) -> Shell:
    if options.command is not None:
        return await client.call(OpenShell(options.run, options.command, options.tell))
    if options.script is not None:
        return await client.call(RunScript(options.run, options.script))
    if not is_on_terminal():
        raise CommandError("shell needs a terminal; --command, --script and --list work without one.")
    if options.id is not None:
        return _named(options.id, shells, options.run)
    interactive = [each for each in shells if each.running and each.command is None]
    return interactive[-1] if interactive and not options.new else await client.call(OpenShell(options.run))


def _named(id: str, shells: list[Shell], run: str) -> Shell:
    for each in shells:
        if each.shell == id:
            return each
    raise CommandError(f"The run has no shell {id}; `etabli shell {run} --list` names them.")


async def _attach(shell: Shell, run: str, machine: str | None) -> int:
    """Gives the exit status of the shell, if it ends meanwhile."""
    id = shell.shell
    attachment = Attachment(
        Remote(partial(ReadShell, id), partial(WriteShell, id), partial(ResizeShell, id)), machine
    )
    await attachment.serve()
    if attachment.end is None:
        attachment.say_farewell(f"Detached. The shell goes on: etabli shell {run} --id {id}")
        return 0
    attachment.say_farewell("The shell has ended.")
    return int(attachment.end.subject or 0)


def _print_list(shells: list[Shell], *, as_json: bool) -> None:
    rows = [
        [
            each.shell,
            "running" if each.running else f"exit {each.exit_code}",
            one_line(each.command or each.foreground),
        ]
        for each in shells
    ]
    if as_json:
        print_json(shells)
    elif rows:
        print_table([["SHELL", "STATE", "COMMAND"], *rows])
    else:
        print("No shells.")


async def preview(options: Namespace) -> None:
    async with connect(run=options.run) as client:
        if options.json:
            command = OpenPreview(options.run, options.port) if options.port else ListPorts(options.run)
            print_json(await client.call_json(command))
        elif options.port:
            print((await client.call(OpenPreview(options.run, options.port))).url)
        elif ports := await client.call(ListPorts(options.run)):
            rows = [[str(each.port), one_line(each.command)] for each in ports]
            print_table([["PORT", "COMMAND"], *rows])
        else:
            print("Nothing of this run listens on a port.")
