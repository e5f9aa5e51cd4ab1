"""A person's shells, and the ports that a run listens on."""

from msgspec import Struct

from etabli.protocol.refusals import Problem


class Shell(Struct, frozen=True, kw_only=True):
    shell: str
    # The `work` of its run, which a move or a rewind keeps.
    work: str
    cwd: str
    opened_at: float
    # What it was opened to run. None for an interactive shell.
    command: str | None = None
    # That command's name among the scripts of .etabli.toml.
    script: str | None = None
    # The agent gets its output once the command ends.
    for_agent: bool = False
    # Why the agent did not get it.
    unsent: Problem | None = None
    # The command line of the program that an interactive shell has handed its terminal to.
    foreground: str = ""
    running: bool = True
    # Set once the command has ended, unless its host was killed. After a signal, it is 128 plus the signal's
    # number.
    exit_code: int | None = None


class Port(Struct, frozen=True):
    port: int
    # The command line of the process that listens.
    command: str


class PreviewAddress(Struct, frozen=True):
    # Changes when the browsers that were let in must be let in again, as after a restart.
    preview: str
    # Where the proxy serves that port.
    origin: str
    # Lets one browser in, once, and leads it to the path that was asked for.
    url: str
    ticket: str


class TicketUse(Struct, frozen=True):
    unused: bool
