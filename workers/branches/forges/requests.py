"""A branch's pull request, on whichever forge its repository is."""

import contextlib
import re
from pathlib import Path

from etabli.protocol.commands import OpenPullRequest
from etabli.protocol.limits import CHECK_LOG_CHARS
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.branches import Done, PullRequest
from etabli.protocol.text import without_colours
from etabli.workers.branches.forges.addresses import site_of
from etabli.workers.branches.forges.forge import Forge, NotServed, Proposal
from etabli.workers.branches.forges.github import GitHub
from etabli.workers.branches.forges.gitlab import GitLab
from etabli.workers.branches.messages import plain_message, propose_message
from etabli.workers.branches.position import Position, is_ancestor
from etabli.workers.branches.remotes import push, push_remote, split_remote_branch, was_pushed
from etabli.workers.branches.uncommitted import uncommitted_files
from etabli.workers.git.bases import commit_of, remotes_of
from etabli.workers.git.console import Console

_FORGES: dict[str, type[Forge]] = {"github": GitHub, "gitlab": GitLab}
_TITLE_CHARS = 255
_TIMESTAMPS = re.compile(r"^\d{4}-\d\d-\d\dT[\d:.]+Z ", re.MULTILINE)


def read_request(at: Position) -> PullRequest | None:
    forge, request = _find(at.root, at.branch) if at.branch else (None, None)
    with contextlib.suppress(NotServed):
        return forge.with_details(request) if forge and request else None
    return request


def read_check_log(at: Position, log: int) -> str:
    forge, _ = _find(at.root, at.branch) if at.branch else (None, None)
    with contextlib.suppress(NotServed):
        if forge:
            text = _TIMESTAMPS.sub("", without_colours(forge.read_log(log)))
            # GitHub goes on to log its own cleaning up, which tells nothing of the failure.
            return text.partition("\nPost job cleanup.")[0][-CHECK_LOG_CHARS:].strip()
    raise Refusal("forge_failed", "neither gh nor glab is signed in to it")


def is_merged_on_forge(root: Path, branch: str, tip: str) -> bool:
    """Asks the forge, since the local base may not have the merge yet. False if it cannot be asked."""
    with contextlib.suppress(Refusal):
        _, request = _find(root, branch)
        if request and request.state == "merged":
            return request.head == tip or _is_in(root, tip, request.head)
    return False


def open_request(console: Console, at: Position, command: OpenPullRequest, title: str) -> Done:
    root, branch, head, base = at.root, at.settled_branch(), at.committed_head(), at.existing_base()
    if is_ancestor(root, head, base.commit):
        raise Refusal("job_refused", f"the branch has no commit that {base.name} lacks")
    push(console, at)
    notes = ("The run's uncommitted files were not pushed.",) if uncommitted_files(root) else ()
    on_remote = split_remote_branch(root, base.name) if base.is_remote else None
    target = base.name if base.is_local else on_remote[1] if on_remote else None
    forge, request = _find(root, branch)
    if request and request.state in ("open", "draft"):
        return Done("Pushed to the open pull request.", notes, request.address)
    if forge:
        message = plain_message(command.message).strip() or propose_message(at, title)
        subject, _, body = message.replace("\r\n", "\n").partition("\n")
        proposal = Proposal(target, subject[:_TITLE_CHARS], body.strip(), command.draft)
        return Done("Opened a pull request.", notes, forge.create(console, proposal))
    if site := site_of(root, str(push_remote(root, branch))):
        told = "Pushed. Neither gh nor glab is signed in to this forge, so open the request on its page."
        return Done(told, notes, site.compare_address(target, branch))
    raise Refusal("job_failed", "the branch was pushed, but its remote is on no forge")


def _find(root: Path, branch: str) -> tuple[Forge | None, PullRequest | None]:
    """The forge that serves the repository, and the branch's pull request there.

    No forge is asked about a branch that was never pushed.
    """
    remote = push_remote(root, branch)
    if remote is None or not was_pushed(root, remote, branch):
        return None, None
    site = site_of(root, remote)
    # A company's own forge can have any name. Both commands are then tried, since each knows its own hosts.
    named = [kind for name, kind in _FORGES.items() if site and name in site.origin]
    for kind in named or _FORGES.values():
        forge = kind(root, branch, site, may_be_fork=len(remotes_of(root)) > 1)
        with contextlib.suppress(NotServed):
            return forge, _current(root, branch, forge.list_requests())
    return None, None


def _current(root: Path, branch: str, requests: list[PullRequest]) -> PullRequest | None:
    """The open pull request, or else the latest that was merged or closed.

    One that shares no tip with the branch was for an earlier branch of the same name, and does not count.
    """
    tip = str(commit_of(root, f"refs/heads/{branch}"))
    ended = (each for each in requests if _is_in(root, each.head, tip) or _is_in(root, tip, each.head))
    return next((each for each in requests if each.state in ("open", "draft")), None) or next(ended, None)


def _is_in(root: Path, older: str, newer: str) -> bool:
    return all(re.fullmatch("[0-9a-f]+", id) for id in (older, newer)) and is_ancestor(root, older, newer)
