"""Updates a run's branch from its base, and merges or squashes it into that base."""

from etabli.protocol.commands import MergeBranch
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.branches import Done
from etabli.workers.branches.advancing import advance, checkout_of
from etabli.workers.branches.messages import plain_message, propose_message
from etabli.workers.branches.position import Position, is_ancestor, short, tree_of
from etabli.workers.branches.remotes import split_remote_branch
from etabli.workers.branches.scratch import make_merge
from etabli.workers.branches.standing import is_merged
from etabli.workers.branches.uncommitted import uncommitted_files
from etabli.workers.git.baseline import absorb
from etabli.workers.git.bases import find_base
from etabli.workers.git.command import git_answer
from etabli.workers.git.console import Console
from etabli.workers.git.own_git import own_git


def update(console: Console, at: Position, work: str) -> Done:
    root, branch, head, base = at.root, at.settled_branch(), at.committed_head(), at.existing_base()
    if base.is_remote and (found := split_remote_branch(root, base.name)):
        remote, name = found
        own_git(console, root, "fetch", "--no-tags", "--", remote, f"+refs/heads/{name}:{base.ref}")
        base = find_base(root, base.name) or base
    if is_ancestor(root, base.commit, head):
        return Done(f"{branch} is already up to date with {base.name}.")
    new = base.commit
    if not is_ancestor(root, head, base.commit):
        message = f"Merge branch '{base.name}' into {branch}"
        new = make_merge(console, root, head, base.commit, message, squash=False, base=base.name)
    advance(console, root, branch, head, new)
    absorb(root, work, tree_of(root, head), tree_of(root, new))
    return Done(f"Updated {branch} from {base.name}.")


def merge(console: Console, at: Position, command: MergeBranch, title: str) -> Done:
    root, branch, head, base = at.root, at.settled_branch(), at.committed_head(), at.existing_base()
    if not base.is_local:
        raise Refusal("job_refused", f"{base.name} is not a local branch; open a pull request instead")
    uncommitted = [file.path for file in uncommitted_files(root)]
    if is_merged(root, head, base.commit):
        if uncommitted:
            raise Refusal("in_the_way", "only commits are merged, and these files are in none", uncommitted)
        return Done(f"{base.name} already has all of {branch}.")
    # The hooks that check the merge are those of the checkout that has the base.
    hooks_at = checkout_of(root, base.name) or root
    new, policy = head, git_answer(root, "config", "merge.ff")
    can_fast_forward = is_ancestor(root, base.commit, head)
    if policy == "only" and not (can_fast_forward or command.squash):
        raise Refusal("job_refused", "merge.ff allows only fast-forwards; update the branch first")
    if command.squash or not can_fast_forward or policy == "false":
        default = (
            propose_message(at, title) if command.squash else f"Merge branch '{branch}' into {base.name}"
        )
        message = plain_message(command.message).strip() or default
        new = make_merge(console, hooks_at, base.commit, head, message, squash=command.squash, base=base.name)
    advance(console, root, base.name, base.commit, new)
    notes = ("The run's uncommitted files were not merged.",) if uncommitted else ()
    if command.squash:
        return Done(f"Squashed {branch} into {base.name}, as {short(root, new)}.", notes)
    return Done(f"Merged {branch} into {base.name}.", notes)
