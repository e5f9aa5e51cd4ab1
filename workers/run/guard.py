"""A dead man's switch. Without it, a CLI whose worker and supervisor both died would work on unattended."""

import contextlib
import os
import subprocess
from collections.abc import Sequence

from etabli.protocol.private.run_folder import RUN_VARIABLE

# Waiting in a shell costs a hundredth of the memory of waiting in Python.
_ONCE_STDIN_CLOSES = 'read -r how; exec "$@" $how'


class Guard:
    def __init__(self, sweep: Sequence[str], run: str) -> None:
        self._sweep = sweep
        self._run = run
        self._shell: subprocess.Popen[bytes] | None = None

    def arm(self) -> None:
        """From now on, however this process ends, the sweep then ends what is left of the run."""
        if self._shell:
            return
        self._shell = subprocess.Popen(
            ["/bin/sh", "-c", _ONCE_STDIN_CLOSES, "etabli-guard", *self._sweep],
            stdin=subprocess.PIPE,
            env=os.environ | {RUN_VARIABLE: self._run},
            start_new_session=True,
        )

    def spare_detached(self) -> None:
        """Starts the sweep now, in the form that leaves alone what a tool detached on purpose."""
        if self._shell and self._shell.stdin:
            with contextlib.suppress(BrokenPipeError):
                os.write(self._shell.stdin.fileno(), b"clean\n")

    def disarm(self) -> None:
        if self._shell:
            self._shell.kill()
            self._shell.wait()
