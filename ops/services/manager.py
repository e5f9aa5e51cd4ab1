"""What the two service managers have in common."""

import os
import subprocess
from abc import ABC, abstractmethod
from pathlib import Path

from etabli.ops.errors import CommandError
from etabli.protocol.private.disk import write_private
from etabli.supervisor.processes.environment import absolute_as_written, python_command
from etabli.supervisor.setup.home import Home

# A service starts with a bare environment, in which the agent would find none of the user's tools.
# No credential is among these: Établi copies none.
_CARRIED = ("PATH", "SHELL", "LANG", "ETABLI_HOME", "CLAUDE_CONFIG_DIR", "XDG_CONFIG_HOME", "XDG_STATE_HOME")
_FOLDERS = ("ETABLI_HOME", "CLAUDE_CONFIG_DIR")
_ANSWER_SECONDS = 60

_ENVIRONMENT_TEMPLATE = """\
# Variables for the Établi service and its agents, as NAME=value lines. Only you can read this file.
# It is no shell script: `$NAME` and `~` are not expanded, and `export` is not understood.
# A change takes effect when the service is restarted.
#ANTHROPIC_API_KEY=
"""


class ManagerError(CommandError):
    pass


def etabli_command(*arguments: str) -> list[str]:
    return [*python_command("etabli.ops"), *arguments]


def carried_variables() -> dict[str, str]:
    variables = {name: value for name in _CARRIED if (value := os.environ.get(name))}
    variables |= {name: absolute_as_written(variables[name]) for name in _FOLDERS if name in variables}
    # A relative entry would let any project's files pose as commands.
    folders = (folder for folder in variables.get("PATH", os.defpath).split(":") if folder.startswith("/"))
    return variables | {"PATH": ":".join(dict.fromkeys(folders))}


def ask(*command: str) -> str:
    try:
        done = subprocess.run(
            command, capture_output=True, text=True, errors="replace", timeout=_ANSWER_SECONDS
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise ManagerError(f"{command[0]} could not be run ({error})") from error
    if done.returncode:
        said = " ".join((done.stderr or done.stdout).split()).removesuffix(".")
        raise ManagerError(f"`{' '.join(command)}` failed ({said})")
    return done.stdout


class Manager(ABC):
    name: str
    file: Path
    logs: str

    def __init__(self, home: Home) -> None:
        self.home = home
        self.environment_file = home.config / "environment"

    def write(self) -> None:
        try:
            for folder in (self.file.parent, self.home.config, self.home.state):
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not self.environment_file.exists():
                write_private(self.environment_file, _ENVIRONMENT_TEMPLATE.encode())
            self.environment_file.chmod(0o600)
            write_private(self.file, self.definition())
        except OSError as error:
            raise CommandError(f"{error.filename} cannot be written: {error.strerror}.") from error

    @abstractmethod
    def definition(self) -> bytes: ...

    @abstractmethod
    def enable(self, *, start: bool) -> None: ...

    @abstractmethod
    def start(self) -> None:
        """Starts the service now, unless it is already starting. Whether it starts at login
        does not change."""

    @abstractmethod
    def disable(self) -> None:
        """Stops the service, and with it every run."""

    @abstractmethod
    def is_active(self) -> bool: ...

    def advice(self) -> str | None:
        return None
