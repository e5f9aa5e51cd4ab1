"""GitHub, through `gh`."""

import re
from typing import Literal
from urllib.parse import urlsplit

from msgspec import Struct
from msgspec.structs import replace

from etabli.protocol.replies.branches import Check, PullRequest, ReviewComment
from etabli.workers.branches.forges.addresses import web_address
from etabli.workers.branches.forges.forge import Forge, Proposal
from etabli.workers.git.console import Console


class _Person(Struct):
    login: str = ""


class _Listed(Struct, rename="camel"):
    number: int
    title: str
    url: str
    state: Literal["OPEN", "MERGED", "CLOSED"]
    is_draft: bool = False
    head_ref_oid: str = ""
    is_cross_repository: bool = False
    head_repository_owner: _Person | None = None


class _Check(Struct, rename="camel"):
    """A check run has the first three fields, and an older commit status the others."""

    name: str = ""
    conclusion: str | None = None
    details_url: str | None = None
    context: str = ""
    state: str | None = None
    target_url: str | None = None


class _Remark(Struct):
    body: str = ""
    author: _Person | None = None


class _Details(Struct, rename="camel"):
    review_decision: str | None = None
    status_check_rollup: list[_Check] | None = None
    reviews: list[_Remark] | None = None
    comments: list[_Remark] | None = None


class _LineComment(Struct):
    id: int
    body: str
    path: str
    user: _Person | None = None
    line: int | None = None


_CHECK_STATES: dict[str | None, Literal["pending", "passed", "skipped"]] = {
    **dict.fromkeys((None, "", "PENDING", "EXPECTED"), "pending"),
    **dict.fromkeys(("SKIPPED", "NEUTRAL", "STALE"), "skipped"),
    "SUCCESS": "passed",
}
_STATES: dict[str, Literal["open", "merged", "closed"]] = {
    "OPEN": "open",
    "MERGED": "merged",
    "CLOSED": "closed",
}
_REVIEWS: dict[str | None, Literal["approved", "changes_requested"]] = {
    "APPROVED": "approved",
    "CHANGES_REQUESTED": "changes_requested",
}


class GitHub(Forge):
    program = "gh"

    def list_requests(self) -> list[PullRequest]:
        flags = (f"--head={self.branch}", "--state=all", f"--json={_fields(_Listed)}")
        return [
            PullRequest(
                forge="github",
                number=each.number,
                title=each.title,
                address=web_address(each.url) or "",
                state="draft" if each.is_draft and each.state == "OPEN" else _STATES[each.state],
                head=each.head_ref_oid,
            )
            for each in self.ask(list[_Listed], "pr", "list", *flags)
            if self._is_ours(each)
        ]

    def _is_ours(self, listed: _Listed) -> bool:
        """A stranger's fork can have a branch of the same name."""
        if not listed.is_cross_repository:
            return True
        owner = _login(listed.head_repository_owner)
        return self.site is not None and owner.lower() == self.site.owner.lower()

    def with_details(self, request: PullRequest) -> PullRequest:
        details = self.ask(_Details, "pr", "view", str(request.number), f"--json={_fields(_Details)}")
        remarks = enumerate((*(details.reviews or ()), *(details.comments or ())))
        path = f"repos/{{owner}}/{{repo}}/pulls/{request.number}/comments?per_page=100"
        on_lines = self.ask(list[_LineComment], "api", *self._host(request.address), path)
        return replace(
            request,
            review=_REVIEWS.get(details.review_decision),
            checks=tuple(map(_check, details.status_check_rollup or ())),
            comments=(
                *(ReviewComment(f"r{n}", _login(each.author), each.body) for n, each in remarks if each.body),
                *(ReviewComment(str(c.id), _login(c.user), c.body, c.path, c.line) for c in on_lines),
            ),
        )

    def read_log(self, log: int) -> str:
        host = self._host(next((each.address for each in self.list_requests()), ""))
        return self.read("api", *host, f"repos/{{owner}}/{{repo}}/actions/jobs/{log}/logs").decode(
            errors="replace"
        )

    def _host(self, address: str) -> tuple[str, ...]:
        """Unlike `gh pr`, `gh api` does not take its host from the remotes."""
        return (f"--hostname={host}",) if (host := urlsplit(address).hostname) else ()

    def create(self, console: Console, proposal: Proposal) -> str:
        head = f"{self.site.owner}:{self.branch}" if self.may_be_fork and self.site else self.branch
        flags = [f"--head={head}", f"--title={proposal.title}", "--body-file=-"]
        flags += [f"--base={proposal.base}"] * bool(proposal.base) + ["--draft"] * proposal.draft
        return self.submit(console, "pr", "create", *flags, stdin=proposal.body.encode())


def _fields(struct: type[Struct]) -> str:
    return ",".join(struct.__struct_encode_fields__)


def _login(person: _Person | None) -> str:
    return person.login if person else ""


def _check(check: _Check) -> Check:
    address = web_address(check.details_url or check.target_url)
    job = re.search(r"/actions/runs/\d+/jobs?/(\d+)", address or "")
    state = _CHECK_STATES.get(check.conclusion or check.state)
    return Check(check.name or check.context, state or "failed", address, int(job[1]) if job else None)
