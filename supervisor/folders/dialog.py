"""The system's own folder dialog, on the service's screen."""

import os
import shutil
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

import trio

from etabli.protocol.refusals import Refusal
from etabli.protocol.text import well_formed

_CANCELLED = 1
_CHOOSE_FOLDER = (
    "on run arguments\nactivate\n"
    "POSIX path of (choose folder default location POSIX file (item 1 of arguments))\nend run"
)


class FolderDialog:
    def __init__(self, variables: Mapping[str, str]) -> None:
        self._variables = variables
        self._shown = trio.CancelScope()

    def _command(self, start: Path) -> list[str] | None:
        commands = [
            ["zenity", "--file-selection", "--directory", "--title=Établi", f"--filename={start}/"],
            ["kdialog", "--title", "Établi", "--getexistingdirectory", str(start)],
        ]
        if sys.platform == "darwin":
            commands = [["osascript", "-e", _CHOOSE_FOLDER, str(start)]]
        elif not any(map(self._variables.get, ("DISPLAY", "WAYLAND_DISPLAY"))):
            commands = []
        elif "KDE" in self._variables.get("XDG_CURRENT_DESKTOP", ""):
            commands.reverse()
        path = self._variables.get("PATH")
        return next((command for command in commands if shutil.which(command[0], path=path)), None)

    def exists(self) -> bool:
        return self._command(Path("/")) is not None

    def close(self) -> None:
        self._shown.cancel()

    async def pick(self, start: Path) -> str | None:
        """None if the person chose nothing. There is one dialog at a time: a new one closes the last."""
        self.close()
        command = self._command(start)
        if command is None:
            raise Refusal("no_dialog")
        self._shown = trio.CancelScope()
        with self._shown:
            try:
                done = await trio.run_process(
                    command,
                    env=self._variables,
                    stdin=subprocess.DEVNULL,
                    capture_stdout=True,
                    capture_stderr=True,
                    check=False,
                )
            except OSError as error:
                raise Refusal("no_dialog") from error
            # With no screen to reach, zenity exits as if it had been cancelled.
            if done.returncode not in (0, _CANCELLED) or (done.returncode and b"open display" in done.stderr):
                raise Refusal("no_dialog")
            chosen: str = well_formed(os.fsdecode(done.stdout.removesuffix(b"\n")))
            return chosen or None
        return None
