"""The commands on a run's changes, its branch and its worktree."""

from typing import get_args

from etabli.ops.arguments.declaring import Commands, add_json_flag, add_machine_flag, count_up_to
from etabli.protocol.limits import DIFF_LINES
from etabli.protocol.replies.changes import Scope


def add_commands(command: Commands) -> None:
    _add_changes(command)
    _add_branch_commands(command)


def _add_changes(command: Commands) -> None:
    changes = command("changes", "changes:changes", "list a run's changes, or show one file's", run=True)
    changes.add_argument("path", nargs="?", metavar="PATH", help="from the repository's root")
    add_json_flag(changes)
    revert = command("revert", "changes:revert", "take back the change to a file", run=True)
    revert.add_argument("path", metavar="PATH", help="from the repository's root")
    revert.add_argument("--hunk", type=count_up_to(DIFF_LINES), metavar="N", help="only this one")
    for scoped in (changes, revert):
        scoped.add_argument("--scope", choices=get_args(Scope), default="run", help="default: run")
        scoped.add_argument("--ignore-whitespace", action="store_true", help="as `git diff -w` does")
    undo = command("undo", "changes:undo", "undo a revert or a restore", run=True)
    undo.add_argument("id", nargs="?", metavar="ID", help="default: the latest")
    undo.add_argument("--force", action="store_true", help="overwrite later edits of the same lines")
    undo.add_argument("--list", action="store_true", help="only list what can be undone")
    undo.add_argument("--json", action="store_true", help="only list it, for programs")


def _add_branch_commands(command: Commands) -> None:
    branch = command(
        "branch", "branch_views:branch", "show a run's branch, conflicts and pull request", run=True
    )
    commit = command("commit", "branches:commit", "commit files, or all that are not staged", run=True)
    commit.add_argument("-m", "--message", required=True, metavar="TEXT", help="- reads it from stdin")
    commit.add_argument("paths", metavar="PATH", nargs="*", default=[], help="from the repository's root")
    commit.add_argument("--staged", action="store_true", help="also take staged files, as they are now")
    command("update", "branches:update", "merge a run's base into its branch", run=True)
    merge = command("merge", "branches:merge", "merge a run's commits into its base", run=True)
    merge.add_argument("--squash", action="store_true", help="as one commit")
    command("push", "branches:push", "push a run's branch", run=True)
    request = command(
        "pr", "branches:pull_request", "push, open a pull request, and print its address", run=True
    )
    request.add_argument("--draft", action="store_true", help="open it as a draft")
    for each in (merge, request):
        each.add_argument("-m", "--message", default="", metavar="TEXT", help="default: from the commits")
    finish = command("finish", "branches:finish", "archive a run, and remove its worktree", run=True)
    finish.add_argument("--force", action="store_true", help="stop the agent, and lose what is not committed")
    finish.add_argument("--no-teardown", action="store_true", help="do not run the teardown of .etabli.toml")
    job = command("job", "branches:job", "follow a run's latest commit, merge, push or finish", run=True)
    job.add_argument("--stop", action="store_true", help="stop it instead")
    disk = command("disk", "branch_views:disk", "show the disk that each worktree takes")
    add_machine_flag(disk)
    add_json_flag(branch, disk)

    worktrees = command("worktree", "worktrees:worktree", "list a repository's worktrees, or remove one")
    worktrees.add_argument("action", choices=("list", "remove"))
    worktrees.add_argument("folder", metavar="DIR")
    worktrees.add_argument("--force", action="store_true", help="with remove: discard what is not committed")
    add_machine_flag(worktrees)
    add_json_flag(worktrees)
