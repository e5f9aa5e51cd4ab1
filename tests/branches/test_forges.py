"""Pull requests, through the real `gh` against a scripted forge."""

import contextlib

import pytest

from etabli.protocol.commands import Finish, OpenPullRequest
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.branches import Check, ReviewComment
from etabli.workers.branches.forges.addresses import site_at
from etabli.workers.branches.forges.requests import read_check_log, read_request
from tests.support.forge import HOME, Forge, check_run


@pytest.fixture
def forge(shop):
    with contextlib.closing(Forge(shop)) as forge:
        yield forge


def test_a_request_is_opened_once_followed_and_its_merge_lets_the_branch_go(shop, forge):
    work = shop.worktree("fix/café").write({"a": "x"}).commit("--web: Arrondir\n\nÀ 2 décimales.")
    stranger = {"isCrossRepository": True, "headRepositoryOwner": {"login": "stranger"}}
    forge.add_request(headRefName="fix/café", title="Not ours", **stranger)
    assert read_request(work.position) is None

    assert work.do(OpenPullRequest, draft=True).address == f"{HOME}/pull/2"
    sent = [forge.requests[1][field] for field in ("title", "body", "baseRefName", "draft")]
    assert sent == ["--web: Arrondir", "À 2 décimales.", "main", True]
    assert work.write({"b": "x"}).commit().do(OpenPullRequest).address == f"{HOME}/pull/2"
    assert (len(forge.requests), shop.remote.git("rev-parse", "fix/café")) == (2, work.head)

    status = {
        "__typename": "StatusContext",
        "context": "deploy",
        "state": "SUCCESS",
        "targetUrl": "javascript:1",
    }
    forge.checks = [check_run("test", "FAILURE", 7), check_run("lint", None, 8), status]
    forge.reviews = [{"author": {"login": "ana"}, "body": "Not yet."}, {"author": None, "body": ""}]
    forge.line_comments = [{"id": 5, "user": {"login": "ana"}, "body": "Round here.", "path": "a", "line": 1}]
    request = read_request(work.position)
    assert (request.number, request.state, request.review) == (2, "draft", "changes_requested")
    assert request.checks == (
        Check("test", "failed", f"{HOME}/actions/runs/1/job/7", 7),
        Check("lint", "pending", f"{HOME}/actions/runs/1/job/8", 8),
        Check("deploy", "passed"),
    )
    assert request.comments == (
        ReviewComment("r0", "ana", "Not yet."),
        ReviewComment("5", "ana", "Round here.", "a", 1),
    )
    assert read_check_log(work.position, 7) == "FAIL cart.test.js: expected 19.99"

    forge.requests[1]["state"] = "MERGED"
    assert work.do(Finish).notes[0].startswith("Deleted the branch fix/café")


def test_a_forge_s_refusal_is_told_and_without_a_sign_in_the_compare_address_is_given(shop, forge):
    work = shop.worktree("a#b").write({"a": "x"}).commit()
    forge.complaint = "Drafts are not available"
    with pytest.raises(Refusal, match=r"was pushed, but gh said .*Drafts are not available"):
        work.do(OpenPullRequest, draft=True)
    (forge.config / "hosts.yml").unlink()
    assert work.do(OpenPullRequest).address == f"{HOME}/compare/main...a%23b?expand=1"
    assert read_request(work.position) is None


@pytest.mark.parametrize(
    ("remote", "address"),
    [
        ("https://zoe:secret@git.test:8443/a/b.git", "https://git.test:8443/a/b/compare/main...x/y?expand=1"),
        ("git@bitbucket.test:a/b.git", "https://bitbucket.test/a/b/pull-requests/new?source=x%2Fy&dest=main"),
        (
            "ssh://git@gitlab.test:2222/a/b/c",
            "https://gitlab.test/a/b/c/-/merge_requests/new"
            "?merge_request%5Bsource_branch%5D=x%2Fy&merge_request%5Btarget_branch%5D=main",
        ),
        ("/srv/git/a.git", None),
        ("file:///srv/git/a.git", None),
    ],
)
def test_a_remote_s_address_gives_the_forge_s_page(remote, address):
    site = site_at(remote)
    assert (site and site.compare_address("main", "x/y")) == address
