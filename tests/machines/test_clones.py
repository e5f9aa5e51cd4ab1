"""Which folders count as the same repository."""

import subprocess

import pytest
from msgspec.structs import replace

from etabli.workers.helpers.project.clones import find_clone, marks_of
from tests.support.checkouts import keep_git_to


@pytest.fixture
def git(tmp_path, monkeypatch):
    keep_git_to(tmp_path, monkeypatch)
    return lambda *words: subprocess.run(["git", *words], cwd=tmp_path, check=True, capture_output=True)


def test_a_clone_is_known_by_a_remote_or_by_its_first_commit(git, tmp_path):
    def clone(name, remote=None, *flags):
        git("clone", *flags, f"file://{tmp_path}/code/shop", name)
        git("-C", name, "remote", *(("set-url", "origin", remote) if remote else ("remove", "origin")))
        return str(tmp_path / name)

    for name in ("code/shop", "stranger/shop"):
        (tmp_path / name / "web").mkdir(parents=True)
        (tmp_path / name / "web/page").write_text(name)
        for words in (
            ["init"],
            ["add", "."],
            ["commit", "-m", "One"],
            ["commit", "--allow-empty", "-m", "Two"],
        ):
            git("-C", name, *words)
    git("-C", "code/shop", "remote", "add", "origin", "https://me:secret@forge.test/Acme/shop.git")
    git("-C", "code/shop", "worktree", "add", "../branch")
    marks = marks_of(tmp_path / "code/branch/web", tmp_path)
    assert (marks.remotes, marks.checkout, marks.inner) == (("forge.test/acme/shop",), "~/code/shop", "web")
    assert marks_of(tmp_path, tmp_path) is None

    shallow = clone("shallow", "git@forge.test:acme/shop", "--depth=1")
    copy, fork = clone("copy"), clone("fork/shop", "git@forge.test:me/shop")
    others = [str(tmp_path / "stranger/shop"), clone("blog", "git@forge.test:acme/blog"), "/missing", "\0"]
    assert find_clone(marks, others) is None
    assert find_clone(marks, [*others, copy]) == f"{copy}/web"
    assert find_clone(marks, [copy, fork]) == f"{fork}/web"
    assert find_clone(marks, [copy, fork, shallow]) == f"{shallow}/web"
    assert [find_clone(replace(marks, inner=each), [copy]) for each in ("..", "/tmp", "api")] == [None] * 3
