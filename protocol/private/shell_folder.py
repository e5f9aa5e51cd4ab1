"""The private folder through which a shell is found again. Its lock, socket and log are those of a run's."""

from pathlib import Path

import msgspec
from msgspec import Struct

from etabli.protocol.private.disk import Slate
from etabli.protocol.private.run_folder import RunFolder
from etabli.protocol.replies.runs import TerminalOutput
from etabli.protocol.replies.shells import Shell

# Set to the `work` of the shell's run. A shell has no ETABLI_RUN, so the sweep after a worker spares it.
SHELL_VARIABLE = "ETABLI_SHELL"

_SHELLS = "shells"


class ShellRecord(Struct, frozen=True, kw_only=True):
    """Written by the supervisor. It is never synced, since no shell outlasts a power cut."""

    version: int = 1
    shell: Shell
    # They are added to the service's own environment.
    variables: dict[str, str]


class ShellEnd(Struct, frozen=True, kw_only=True):
    """Written by the host as it leaves."""

    version: int = 1
    exit_code: int
    screen: TerminalOutput
    # The screen and what has scrolled off it, without colours.
    text: str


class ShellFolder(RunFolder):
    @property
    def end(self) -> Path:
        return self.path / "end.json"

    def write_record(self, record: ShellRecord) -> None:
        Slate(self.slate).write(msgspec.json.encode(record))

    def read_record(self) -> ShellRecord:
        """Raises ValueError if it is missing or damaged."""
        return msgspec.json.decode(Slate(self.slate).read() or b"", type=ShellRecord)


def shells_folder(state: Path) -> Path:
    return state / _SHELLS


def is_shell_folder(path: Path) -> bool:
    return path.parent.name == _SHELLS
