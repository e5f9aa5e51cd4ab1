"""What a shell runs, and in which environment."""

import os
import pwd
import shutil
import sys
from pathlib import Path

from etabli.protocol.private.shell_folder import SHELL_VARIABLE, ShellRecord
from etabli.workers.drivers.pty.process import TERMINAL_VARIABLES, inherited_variables
from etabli.workers.git.repository import checkout_root
from etabli.workers.setup.project_file import shell_arguments

# Nobody may be looking at a command for the agent, and a pager would wait for a key.
_NO_PAGER = dict.fromkeys(("PAGER", "GIT_PAGER", "GH_PAGER", "MANPAGER"), "cat")


def _own_shell() -> str:
    """A service manager may not set SHELL, and a container's user may have no account."""
    try:
        of_account = pwd.getpwuid(os.getuid()).pw_shell
    except KeyError:
        of_account = ""
    return shutil.which(os.environ.get("SHELL", "")) or shutil.which(of_account) or "/bin/sh"


def command_of(record: ShellRecord) -> list[str]:
    shell = record.shell
    if shell.command is not None:
        return shell_arguments(shell.command) if shell.script else [_own_shell(), "-c", shell.command]
    # A terminal starts a login shell on macOS, and a plain one on Linux.
    return [_own_shell(), "-l"] if sys.platform == "darwin" else [_own_shell()]


def folder_of(record: ShellRecord) -> str:
    """A script is written for the root of its checkout, wherever the run was opened."""
    return str(checkout_root(Path(record.shell.cwd))) if record.shell.script else record.shell.cwd


def environment_of(record: ShellRecord) -> dict[str, str]:
    mark = {SHELL_VARIABLE: record.shell.work}
    pagers = _NO_PAGER if record.shell.for_agent else {}
    return inherited_variables() | TERMINAL_VARIABLES | pagers | record.variables | mark
