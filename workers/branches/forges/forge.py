"""What Établi needs of a forge, and how it runs the forge's own command to get it."""

import abc
import re
import shutil
import subprocess
from pathlib import Path
from typing import ClassVar, NamedTuple, TypeVar

import msgspec

from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.branches import PullRequest
from etabli.workers.branches.forges.addresses import Site
from etabli.workers.git.console import Console, unattended_environment

_Answer = TypeVar("_Answer")

_READ_SECONDS = 15
_QUIETLY = {
    "GH_PROMPT_DISABLED": "1",
    "GH_NO_UPDATE_NOTIFIER": "1",
    "GLAB_CHECK_UPDATE": "false",
    "NO_COLOR": "1",
    "CLICOLOR_FORCE": "0",
    "GH_FORCE_TTY": "",
}
_NOT_SERVED = re.compile(r"auth login|none of the git remotes|Unauthorized", re.IGNORECASE)


class NotServed(Exception):
    """The command is not installed, or not signed in to the forge of this repository."""


class Proposal(NamedTuple):
    # With None, the forge takes its default branch.
    base: str | None
    title: str
    body: str
    draft: bool


class Forge(abc.ABC):
    program: ClassVar[str]

    def __init__(self, root: Path, branch: str, site: Site | None, *, may_be_fork: bool) -> None:
        self.root, self.branch, self.site, self.may_be_fork = root, branch, site, may_be_fork

    @abc.abstractmethod
    def list_requests(self) -> list[PullRequest]:
        """The branch's pull requests, the newest first, without their checks and comments."""

    @abc.abstractmethod
    def with_details(self, request: PullRequest) -> PullRequest: ...

    @abc.abstractmethod
    def read_log(self, log: int) -> str: ...

    @abc.abstractmethod
    def create(self, console: Console, proposal: Proposal) -> str:
        """Gives the new request's address."""

    def ask(self, type_: type[_Answer], *arguments: str) -> _Answer:
        try:
            return msgspec.json.decode(self.read(*arguments), type=type_)
        except ValueError as error:
            raise Refusal("forge_failed", f"the answer of {self.program} is not understood") from error

    def read(self, *arguments: str) -> bytes:
        if not shutil.which(self.program):
            raise NotServed
        try:
            ran = subprocess.run(
                [self.program, *arguments],
                cwd=self.root,
                env=unattended_environment() | _QUIETLY,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=_READ_SECONDS,
            )
        except subprocess.TimeoutExpired as error:
            raise Refusal("forge_failed", f"{self.program} took over {_READ_SECONDS} s") from error
        said = ran.stderr.decode(errors="replace")
        if ran.returncode:
            raise NotServed if _NOT_SERVED.search(said) else Refusal("forge_failed", self._complaint(said))
        return ran.stdout

    def submit(self, console: Console, *arguments: str, stdin: bytes = b"") -> str:
        status, said = console.run(self.root, [self.program, *arguments], _QUIETLY, stdin=stdin)
        addresses: list[str] = re.findall(r"https?://\S+", said)
        if status or not addresses:
            raise Refusal(
                "job_failed", f"the branch was pushed, but {self.program} said “{self._complaint(said)}”"
            )
        return addresses[-1]

    def _complaint(self, said: str) -> str:
        return " ".join(said.strip().split("\n\n")[-1].split())[:500] or self.program
