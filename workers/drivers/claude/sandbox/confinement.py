"""One run's sandbox: the checks before it starts, and what its CLI is started with."""

import contextlib
import os
import stat
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from etabli.protocol.private.run_folder import Launch, RunFolder
from etabli.protocol.refusals import Refusal
from etabli.protocol.run import Run
from etabli.workers.drivers.claude.files import member, read_object
from etabli.workers.drivers.claude.sandbox import litter, settings
from etabli.workers.drivers.claude.sandbox.availability import check_available
from etabli.workers.drivers.claude.sandbox.bounds import Bounds, bounds_of
from etabli.workers.drivers.claude.settings.layers import settings_files
from etabli.workers.git.command import GitError
from etabli.workers.git.startable import SCRATCH_NAME


def checked_bounds(run: Run, launch: Launch) -> Bounds:
    """Raises a refusal that has the remedy, if the sandbox would not start or would not hold."""
    variables = os.environ | launch.variables
    settings.check_variables(variables)
    try:
        bounds = bounds_of(run, launch)
    except (GitError, OSError) as error:
        raise Refusal("no_sandbox", error) from error
    for file in settings_files(Path(run.cwd)):
        settings.check_not_widened(read_object(file), file, bounds)
    check_available(variables)
    return bounds


def service_port(bounds: Bounds) -> int | None:
    """None while no service runs."""
    port = member(read_object(bounds.state / "address.json"), "port")
    return port if isinstance(port, int) else None


@dataclass(frozen=True)
class Confinement:
    bounds: Bounds
    port: int
    variables: dict[str, str]

    @classmethod
    def prepare(cls, run: Run, launch: Launch) -> Self:
        bounds = checked_bounds(run, launch)
        if (port := service_port(bounds)) is None:
            raise Refusal("no_sandbox", "the service's port is not known; start the service again")
        _prepare_repository(bounds, RunFolder(bounds.attachments.parent))
        variables = litter.ignoring_variables(bounds, os.environ | launch.variables)
        # The CLI uses TMPDIR if the path in its own variable is too long.
        temporary = dict.fromkeys(("CLAUDE_CODE_TMPDIR", "TMPDIR"), str(_own_temporary_folder(bounds)))
        return cls(bounds, port, variables | temporary)


def _prepare_repository(bounds: Bounds, first_run: RunFolder) -> None:
    if not os.path.lexists(bounds.folders[0] / ".git"):
        first_run.sandboxed_without_git.touch(0o600)
    for path in bounds.in_reach:
        # These are made as folders now. A placeholder file there would block a merge or a new submodule.
        if path.name in (SCRATCH_NAME, "modules") and (path.parent / "objects").is_dir():
            with contextlib.suppress(OSError):
                path.mkdir(exist_ok=True)
                if path.name == SCRATCH_NAME:
                    (path / "sandboxed").touch()  # So that no job removes the folder.


def _own_temporary_folder(bounds: Bounds) -> Path:
    """Makes a temporary folder for this run alone.

    Commands can write in the CLI's temporary folder, and the usual one holds the scripts of other sessions.
    """
    folder = bounds.temporary
    folder.mkdir(mode=0o700, exist_ok=True)
    status = folder.lstat()
    if not stat.S_ISDIR(status.st_mode) or status.st_uid != os.getuid():
        raise Refusal("no_sandbox", f"{folder} is not a folder of yours; remove it")
    return folder
