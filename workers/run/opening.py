"""Opens a run where it was asked for, or in a worktree that is made for it."""

import contextlib
from pathlib import Path

from msgspec.structs import replace

from etabli.protocol.consent import Power, is_covered
from etabli.protocol.private.run_folder import Launch
from etabli.protocol.refusals import Refusal
from etabli.protocol.run import Run
from etabli.protocol.state import RunState
from etabli.protocol.text import well_formed
from etabli.workers.git.new_worktree import free_branch_for, new_worktree
from etabli.workers.git.repository import checkout_root, main_checkout
from etabli.workers.run.driver import Driver
from etabli.workers.setup.attempt import begin_setup
from etabli.workers.setup.consent import agree_for_run, clone_powers, lacking_consent
from etabli.workers.setup.project_file import declared_commands


def open_run(driver: type[Driver], launch: Launch, run: Run) -> tuple[Launch, RunState]:
    folder = Path(run.cwd)
    run = replace(run, repository=well_formed(str(main_checkout(folder) or folder)))
    if branch := launch.worktree or (launch.new_worktree and free_branch_for(folder, run.title, run.run)):
        return _open_in_worktree(driver, launch, run, branch)
    opened = driver.open(launch, run)
    # Without a new worktree there is no setup. A bad .etabli.toml is refused only when a person runs from it.
    with contextlib.suppress(Refusal):
        if launch.trusts_commands:
            agree_for_run(run, declared_commands(folder))
    return opened


def _open_in_worktree(driver: type[Driver], launch: Launch, run: Run, branch: str) -> tuple[Launch, RunState]:
    opened_in = Path(run.cwd)
    # Making a worktree runs the clone's own programs, such as its filters, so consent to those comes first.
    if not _is_agreed(launch, programs := lacking_consent(run, clone_powers(opened_in))):
        raise _asking_once(
            driver,
            launch,
            opened_in,
            opened_in,
            programs + lacking_consent(run, declared_commands(opened_in)),
        )
    with new_worktree(
        opened_in, branch, launch.base, run.run, may_track=bool(launch.worktree), commit=launch.base_commit
    ) as worktree:
        commands = declared_commands(worktree.folder)
        # Files are copied before consent is checked, since some of them can be settings that need it.
        has_command = any(command.kind == "setup" for command in commands)
        setup = begin_setup(checkout_root(opened_in), worktree.root, has_command=has_command)
        if not _is_agreed(launch, lacking := lacking_consent(run, commands)):
            raise _asking_once(driver, launch, opened_in, worktree.folder, lacking)
        run = replace(run, cwd=str(worktree.folder), worktree=branch, base=worktree.base, setup=setup)
        opened = driver.open(launch, replace(run, base_commit=worktree.base_commit))
        agree_for_run(run, commands)
        return opened


def _is_agreed(launch: Launch, powers: list[Power]) -> bool:
    return launch.trusts_commands or is_covered(powers, launch.consent)


def _asking_once(
    driver: type[Driver], launch: Launch, opened_in: Path, inside: Path, commands: list[Power]
) -> Refusal:
    """Asks for consent to the commands and to the agent's own powers together, in one list."""
    return Refusal.untrusted(opened_in, [*commands, *driver.powers_to_agree(inside, launch)])
