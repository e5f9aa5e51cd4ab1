"""The project helper: it reads project folders, and asks git about them."""

import functools
from pathlib import Path

from etabli.protocol import commands
from etabli.protocol.consent import Power
from etabli.protocol.handlers import Handlers, handles
from etabli.protocol.private.disk import state_folder
from etabli.protocol.private.pipe import Call
from etabli.protocol.private.run_folder import RunFolder, runs_folder
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.files import Directory, FileView
from etabli.protocol.replies.hub import RepositoryMarks
from etabli.protocol.replies.listings import (
    Branches,
    FoundFiles,
    ProjectCommands,
    Repository,
    Resource,
    Subfolders,
)
from etabli.protocol.run import Run
from etabli.protocol.text import well_formed
from etabli.protocol.thread import Slice
from etabli.workers.drivers.claude.project import resources
from etabli.workers.drivers.claude.registry import check_unused
from etabli.workers.git.command import GitError
from etabli.workers.git.removal import describe_worktrees, remove_worktree
from etabli.workers.git.repository import main_checkout
from etabli.workers.git.starting_point import latest_branches, starting_base
from etabli.workers.helpers.project.branches import BranchQueries
from etabli.workers.helpers.project.clones import find_clone, marks_of
from etabli.workers.helpers.project.files.tree import list_directory
from etabli.workers.helpers.project.files.viewer import read_file
from etabli.workers.helpers.project.finder import Finder
from etabli.workers.helpers.project.subfolders import subfolders
from etabli.workers.helpers.project_settings import settings_for
from etabli.workers.helpers.review.queries import ReviewQueries
from etabli.workers.helpers.serving import Server
from etabli.workers.run.stored_run import stored_run
from etabli.workers.setup.consent import clone_powers, lacking_consent
from etabli.workers.setup.output import read_output
from etabli.workers.setup.project_file import declared_commands

_FOLDERS_KEPT = 6

_finder_of = functools.lru_cache(_FOLDERS_KEPT)(Finder)


class ProjectQueries:
    @handles(commands.FindFiles)
    def find_files(self, command: commands.FindFiles, call: Call) -> FoundFiles:
        return _finder_of(Path(call.folder)).find(command.query)

    @handles(commands.ListDirectory)
    def list_directory(self, command: commands.ListDirectory, call: Call) -> Directory:
        return list_directory(Path(call.folder).resolve(), command.path, command.limit)

    @handles(commands.ReadFile)
    def read_file(self, command: commands.ReadFile, call: Call) -> FileView | None:
        return read_file(Path(call.folder).resolve(), command)

    @handles(commands.ListResources)
    def list_resources(self, _: commands.ListResources, call: Call) -> list[Resource]:
        return list(resources(Path(call.folder)))

    @handles(commands.ReadSetup)
    def read_setup(self, command: commands.ReadSetup) -> Slice:
        folder = RunFolder(runs_folder(state_folder()) / stored_run(command.run).work)
        return read_output(folder.setup_output, command.offset, command.length)

    @handles(commands.ListProjectCommands)
    def list_project_commands(self, command: commands.ListProjectCommands, call: Call) -> ProjectCommands:
        declared = declared_commands(Path(call.folder))
        return ProjectCommands(declared, lacking_consent(stored_run(command.run), declared))

    @handles(commands.ListWorktreePowers)
    def list_worktree_powers(self, command: commands.ListWorktreePowers, call: Call) -> list[Power]:
        folder = Path(call.folder)
        if (main := main_checkout(folder)) is None:
            raise Refusal("no_worktree", "the folder is not a git repository")
        try:
            starting_base(folder, command.base)
        except GitError as error:
            raise Refusal("no_worktree", well_formed(str(error))) from error
        unopened = Run(run="", cwd=call.folder, repository=str(main), opened_at=0)
        # A worktree is a new folder, where the consent that is remembered for this one does not hold.
        own = lacking_consent(unopened, clone_powers(folder) + declared_commands(folder))
        return own + settings_for(command.agent).powers_of(folder)

    @handles(commands.ListFolders)
    def list_folders(self, _: commands.ListFolders, call: Call) -> Subfolders:
        return subfolders(Path(call.folder))

    @handles(commands.ListBranches)
    def list_branches(self, _: commands.ListBranches, call: Call) -> Branches:
        return latest_branches(Path(call.folder))

    @handles(commands.IdentifyRepository)
    def identify_repository(self, _: commands.IdentifyRepository, call: Call) -> RepositoryMarks | None:
        return marks_of(Path(call.folder), Path.home().resolve())

    @handles(commands.FindClone)
    def find_clone(self, command: commands.FindClone, call: Call) -> str | None:
        return find_clone(command.marks, (call.folder, *command.others))

    @handles(commands.ListWorktrees)
    def list_worktrees(self, _: commands.ListWorktrees, call: Call) -> Repository | None:
        return describe_worktrees(Path(call.folder))

    @handles(commands.RemoveWorktree)
    def remove_worktree(self, command: commands.RemoveWorktree, call: Call) -> None:
        remove_worktree(Path(call.folder), command.discard, check_unused)


if __name__ == "__main__":
    Server(Handlers(ProjectQueries(), ReviewQueries(), BranchQueries())).serve()
