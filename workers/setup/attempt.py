"""Takes a worktree through the steps of its setup."""

import contextlib
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

import trio

from etabli.protocol.refusals import Refusal
from etabli.protocol.run import Run
from etabli.protocol.setup import Setup, SetupStep
from etabli.protocol.text import well_formed
from etabli.workers.git.command import Cancellation, GitError, current_cancellation
from etabli.workers.git.repository import checkout_root
from etabli.workers.setup.consent import agreed_command
from etabli.workers.setup.included import copy_included
from etabli.workers.setup.program import run_program
from etabli.workers.setup.project_file import shell_arguments
from etabli.workers.setup.submodules import fill_from_checkout
from etabli.workers.text.bounded import BoundedOutput

# An opening copies files for this long. The rest is left to the setup, which the person can watch and stop.
_OPENING_SECONDS = 5
_COMMAND_CHARS_SHOWN = 500

_Result = TypeVar("_Result")


class ExitError(Exception):
    def __init__(self, code: int) -> None:
        self.code = code


def begin_setup(source: Path, root: Path, *, has_command: bool) -> Setup | None:
    """Does what is quick and runs nothing of the repository's. Gives the setup, if any is left to do."""
    deadline = time.monotonic() + _OPENING_SECONDS

    def is_late() -> bool:
        return time.monotonic() > deadline

    step: SetupStep = "files"
    # An error is dropped here, since the setup will meet it again and report it.
    with contextlib.suppress(GitError, OSError):
        if copy_included(source, root, is_late):
            step = "submodules"
            step = step if fill_from_checkout(source, root, is_late) else "command"
    return Setup(step=step, source=well_formed(str(source))) if has_command or step != "command" else None


class Attempt:
    def __init__(
        self, run: Run, variables: Mapping[str, str], output: BoundedOutput, nursery: trio.Nursery
    ) -> None:
        self._run = run
        self._root = checkout_root(Path(run.cwd))
        self._variables = variables
        self._output = output
        self._nursery = nursery

    async def carry_out(self, setup: Setup, at_step: Callable[[SetupStep, str], None]) -> None:
        """Begins at the setup's step. Raises ExitError, or else a GitError, an OSError or a Refusal."""
        source = Path(setup.source)
        if setup.step == "files":
            await _in_thread(lambda must_stop: copy_included(source, self._root, must_stop))
        if setup.step != "command":
            at_step("submodules", "")
            await self._fill_submodules(source)
        at_step("command", "")
        if command := await _in_thread(lambda _: agreed_command(self._run, "setup")):
            at_step("command", command[:_COMMAND_CHARS_SHOWN])
            await self._run_program(shell_arguments(command), self._root)

    async def _fill_submodules(self, source: Path) -> None:
        """It loops, since the submodules within a submodule are known only once that one is checked out."""
        cloned = set()
        while empty := await _in_thread(lambda must_stop: fill_from_checkout(source, self._root, must_stop)):
            for submodule in empty:
                if submodule in cloned:
                    raise GitError(f"git left the submodule {submodule.path} empty")
                await self._run_program(submodule.cloning_arguments, submodule.parent)
                cloned.add(submodule)

    async def _run_program(self, arguments: Sequence[str], folder: Path) -> None:
        if code := await run_program(arguments, folder, self._variables, self._output, self._nursery):
            raise ExitError(code)


async def _in_thread(work: Callable[[Callable[[], bool]], _Result]) -> _Result:
    """Runs `work` with a function that says whether it was cancelled. Cancelling also kills its git."""
    cancellation = Cancellation()

    def cancellable() -> _Result:
        current_cancellation.set(cancellation)
        return work(lambda: cancellation.is_requested)

    try:
        return await trio.to_thread.run_sync(cancellable, abandon_on_cancel=True)
    finally:
        cancellation.request()


def reason_of(error: GitError | OSError | Refusal) -> str:
    if isinstance(error, OSError) and error.filename:
        return str(well_formed(f"{error.filename}: {error.strerror}"))
    return str(well_formed(str(error)))
