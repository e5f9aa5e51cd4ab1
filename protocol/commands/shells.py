"""Shells and previews."""

from typing import Annotated

from msgspec import Meta

from etabli.protocol import limits
from etabli.protocol.commands.base import Command, Count, Name, PathText, Prose, Reply, ServiceCommand
from etabli.protocol.commands.terminals import Cells
from etabli.protocol.replies.runs import TerminalOutput
from etabli.protocol.replies.shells import Port, PreviewAddress, Shell, TicketUse


class ShellCommand(Command[Reply], frozen=True):
    """Answered by the shell's host."""

    shell: Name


class ListShells(ServiceCommand[list[Shell]], frozen=True):
    """Lists the shells of a run, or of every run, the oldest first."""

    run: Name | None = None


class WatchShells(ServiceCommand[None], frozen=True):
    """Asks for a `shells` event, now and at each change."""


class OpenShell(ServiceCommand[Shell], frozen=True):
    """Starts the person's shell in the run's folder, without waking the run. With `command`, it runs only
    that, and with `for_agent` its output is then sent to the agent as a message."""

    run: Name
    command: Annotated[str, Meta(max_length=limits.SHELL_COMMAND_CHARS)] | None = None
    for_agent: bool = False


class RunScript(ServiceCommand[Shell], frozen=True):
    """Runs a script of `.etabli.toml` in a shell, unless it needs [consent](#consent). If it is already
    running, gives that shell."""

    run: Name
    script: Name


class CloseShell(ServiceCommand[None], frozen=True):
    """Ends a shell with all that runs in it, and forgets it. The agent is sent nothing."""

    shell: Name


class ReadShell(ShellCommand[TerminalOutput], frozen=True):
    """As `read_terminal`. Once all the output of a shell that has ended is read, the error is
    `shell_ended`, whose subject is the exit status if that is known."""

    offset: Count | None = None
    about: Count | None = None


class WriteShell(ShellCommand[None], frozen=True):
    """Types in the shell."""

    text: Prose


class ResizeShell(ShellCommand[None], frozen=True):
    """Changes the size of the shell's terminal."""

    columns: Cells
    rows: Cells


class ListPorts(ServiceCommand[list[Port]], frozen=True):
    """Lists the TCP ports on which the run's processes and its shells listen."""

    run: Name


class OpenPreview(ServiceCommand[PreviewAddress], frozen=True):
    """Gives a `url` that signs one browser in to the [preview](../preview.md) of such a port. It works once,
    within five minutes. `page` is the origin at which that browser reaches the service."""

    run: Name
    port: int
    path: PathText = "/"
    page: Name | None = None
    answered_by_hub = True


class CheckTicket(ServiceCommand[TicketUse], frozen=True):
    """Says whether a preview's `ticket` is still unused. If it stays so, the browser did not reach the
    preview, as when a proxy does not forward its port."""

    ticket: Name
    answered_by_hub = True
