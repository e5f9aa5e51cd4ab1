"""A repository's commands run only once the person has agreed to their exact text.

Claude Code's trust in a folder does not count here, since the person gave it without seeing these commands.
"""

import contextlib
from pathlib import Path

from etabli.protocol.consent import Power, repository_power
from etabli.protocol.private.agreements import agreed_in, remember_agreement
from etabli.protocol.private.disk import state_folder
from etabli.protocol.private.run_folder import runs_folder
from etabli.protocol.refusals import Refusal
from etabli.protocol.run import Run
from etabli.protocol.text import well_formed
from etabli.workers.git.clone_settings import worktree_programs
from etabli.workers.git.command import GitError
from etabli.workers.git.repository import project_of
from etabli.workers.setup.project_file import CommandKind, declared_commands


def agreed_command(run: Run, kind: CommandKind, name: str = "") -> str | None:
    """The text to run, as the run's checkout has it now. None if it declares no such command."""
    declared = declared_commands(Path(run.cwd))
    command = next((each for each in declared if (each.kind, each.name) == (kind, name)), None)
    if command and command in (lacking := lacking_consent(run, declared)):
        raise Refusal.asking_consent("not_agreed", run.run, lacking)
    return command.value if command else None


def clone_powers(folder: Path) -> list[Power]:
    """The programs of `.git/config` that would run as a worktree is made from the folder."""
    with contextlib.suppress(GitError):  # No worktree can be made either, and that refusal says why.
        return [
            repository_power("helper", ".git/config", key, value, f"Git setting {key}")
            for key, value in well_formed(worktree_programs(folder))
        ]
    return []


def lacking_consent(run: Run, commands: list[Power]) -> list[Power]:
    if not commands:
        return []
    # The person agrees in the folder that they opened, which for a worktree is in another checkout.
    folders = {run.cwd, project_of(run.cwd), run.repository}
    agreed = agreed_in(_folder_of_work(run), Path(run.repository))
    agreed = agreed.union(*(agreed_in(state_folder(), Path(folder)) for folder in folders))
    return [command for command in commands if command.id not in agreed]


def agree_for_run(run: Run, commands: list[Power]) -> None:
    """The consent holds for this run, and for those that follow it by a move or a rewind."""
    if commands:
        remember_agreement(_folder_of_work(run), Path(run.repository), (each.id for each in commands))


def _folder_of_work(run: Run) -> Path:
    return runs_folder(state_folder()) / run.work
