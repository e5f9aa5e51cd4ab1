"""GitLab, through `glab`. Reading goes through its `api` command, whose JSON is GitLab's own."""

from typing import Literal
from urllib.parse import quote

from msgspec import Struct
from msgspec.structs import replace

from etabli.protocol.replies.branches import Check, PullRequest, ReviewComment
from etabli.workers.branches.forges.addresses import web_address
from etabli.workers.branches.forges.forge import Forge, Proposal
from etabli.workers.git.console import Console

_PROJECT = "projects/:fullpath"


class _Pipeline(Struct):
    id: int
    project_id: int


class _Request(Struct):
    iid: int
    title: str
    web_url: str
    state: str
    source_project_id: int | None = None
    target_project_id: int | None = None
    draft: bool = False
    sha: str | None = None
    # GitLab gives these two for a single request, and not in a list.
    head_pipeline: _Pipeline | None = None
    detailed_merge_status: str = ""


class _Job(Struct):
    id: int
    name: str
    status: str
    web_url: str | None = None


class _Person(Struct):
    username: str = ""


class _Place(Struct):
    new_path: str | None = None
    new_line: int | None = None


class _Note(Struct):
    id: int
    body: str
    author: _Person
    system: bool = False
    resolved: bool | None = None
    position: _Place | None = None


_CHECK_STATES: dict[str, Literal["passed", "failed", "skipped"]] = {
    "success": "passed",
    **dict.fromkeys(("failed", "canceled"), "failed"),
    **dict.fromkeys(("skipped", "manual"), "skipped"),
}
_ENDED: dict[str, Literal["merged", "closed"]] = {"merged": "merged", "closed": "closed"}


class GitLab(Forge):
    program = "glab"

    def list_requests(self) -> list[PullRequest]:
        path = f"{_PROJECT}/merge_requests?source_branch={quote(self.branch, safe='')}"
        return [
            PullRequest(
                forge="gitlab",
                number=each.iid,
                title=each.title,
                address=web_address(each.web_url) or "",
                state=_ENDED.get(each.state) or ("draft" if each.draft else "open"),
                head=each.sha or "",
            )
            for each in self.ask(list[_Request], "api", path)
            # A stranger's fork can have a branch of the same name.
            if self.may_be_fork or each.source_project_id == each.target_project_id
        ]

    def with_details(self, request: PullRequest) -> PullRequest:
        path = f"{_PROJECT}/merge_requests/{request.number}"
        details, jobs = self.ask(_Request, "api", path), []
        if pipeline := details.head_pipeline:
            jobs_path = f"projects/{pipeline.project_id}/pipelines/{pipeline.id}/jobs?per_page=100"
            jobs = self.ask(list[_Job], "api", jobs_path)
        notes = self.ask(list[_Note], "api", f"{path}/notes?sort=asc&per_page=100")
        return replace(
            request,
            review="changes_requested" if details.detailed_merge_status == "requested_changes" else None,
            checks=tuple(
                Check(job.name, _CHECK_STATES.get(job.status) or "pending", web_address(job.web_url), job.id)
                for job in jobs
            ),
            comments=tuple(_comment(note) for note in notes if not (note.system or note.resolved)),
        )

    def read_log(self, log: int) -> str:
        return self.read("api", f"{_PROJECT}/jobs/{log}/trace").decode(errors="replace")

    def create(self, console: Console, proposal: Proposal) -> str:
        # glab would ask for a description that is empty or “-”. With a line end added, it is neither.
        flags = [f"--source-branch={self.branch}", f"--title={proposal.title}"]
        flags += [f"--description={proposal.body}\n", "--yes", "--no-editor"]
        flags += [f"--target-branch={proposal.base}"] * bool(proposal.base) + ["--draft"] * proposal.draft
        return self.submit(console, "mr", "create", *flags)


def _comment(note: _Note) -> ReviewComment:
    place = note.position or _Place()
    return ReviewComment(str(note.id), note.author.username, note.body, place.new_path, place.new_line)
