"""A repository's place on its forge, as its remote's address tells it."""

import re
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, urlencode, urlsplit

from etabli.workers.git.command import git_answer

_SCP_STYLE = re.compile(r"(?:[^@/]+@)?([\w.-]+):(?!//)(.+)")


class Site(NamedTuple):
    # With its scheme, and never with the remote's user or password.
    origin: str
    # Such as `acme/shop`.
    project: str

    @property
    def owner(self) -> str:
        return self.project.partition("/")[0]

    def compare_address(self, base: str | None, branch: str) -> str:
        """The page that offers to open a request. Gitea and Forgejo share GitHub's."""
        home = f"{self.origin}/{quote(self.project)}"
        if "gitlab" in self.origin:
            fields = {"merge_request[source_branch]": branch, "merge_request[target_branch]": base}
            return f"{home}/-/merge_requests/new?{_query(fields)}"
        if "bitbucket" in self.origin:
            return f"{home}/pull-requests/new?{_query({'source': branch, 'dest': base})}"
        return f"{home}/compare/{quote(f'{base}...{branch}' if base else branch)}?expand=1"


def _query(fields: dict[str, str | None]) -> str:
    return urlencode({name: value for name, value in fields.items() if value})


def site_of(root: Path, remote: str) -> Site | None:
    """Tries the remote's address as `insteadOf` rewrites it, then as it is written.

    A rewrite can turn a short name into a forge's address, or a forge's address into a mirror on disk.
    """
    expanded = git_answer(root, "remote", "get-url", "--", remote)
    return site_at(expanded or "") or site_at(git_answer(root, "config", f"remote.{remote}.url") or "")


def site_at(url: str) -> Site | None:
    if scp := _SCP_STYLE.fullmatch(url):
        url = f"ssh://{scp[1]}/{scp[2]}"
    try:
        parts = urlsplit(url)
        is_web = parts.scheme in ("http", "https")
        port = f":{parts.port}" if is_web and parts.port else ""
    except ValueError:
        return None
    project = parts.path.strip("/").removesuffix(".git")
    if not (parts.hostname and project):
        return None
    return Site(f"{parts.scheme if is_web else 'https'}://{parts.hostname}{port}", project)


def web_address(address: str | None) -> str | None:
    """None unless it is http or https: the page makes it a link, and a check's author can give anything."""
    return address if address and re.match(r"https?://", address) else None
