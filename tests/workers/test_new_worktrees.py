"""Where a new worktree starts and what it is filled with, on real repositories and with no service."""

import os
import secrets
import shutil
from unittest import mock

import pytest

from etabli.protocol.refusals import Refusal
from etabli.protocol.run import Run
from etabli.supervisor.runs.port_blocks import port_for
from etabli.workers.git import command
from etabli.workers.git import new_worktree as making
from etabli.workers.git.bases import base_of
from etabli.workers.git.losses import find_losses
from etabli.workers.git.new_worktree import branch_for, free_branch_for, new_worktree
from etabli.workers.git.removal import remove_worktree
from etabli.workers.git.repository import count_worktrees, main_checkout
from etabli.workers.git.starting_point import latest_branches
from etabli.workers.git.worktrees import worktree_entries
from etabli.workers.setup.attempt import begin_setup
from etabli.workers.setup.included import copy_included
from etabli.workers.setup.output import new_output
from etabli.workers.setup.project_file import declared_commands
from tests.support.git import git, repository

LOCAL = ("-c", "protocol.file.allow=always")


def make(folder, branch, base=None, run=None):
    with new_worktree(folder, branch, base, run or secrets.token_hex(5), may_track=True) as worktree:
        return worktree


def commit(home, folder, name, content="one\n"):
    (folder / name).write_text(content)
    git(home, "add", "-A", cwd=folder)
    git(home, "commit", "-qm", f"Write {name}", cwd=folder)
    return git(home, "rev-parse", "HEAD", cwd=folder)


def library(home, name, *submodules):
    folder = home.folder(name)
    git(home, "init", "-qb", "main", cwd=folder)
    for each in submodules:
        git(home, *LOCAL, "submodule", "add", "-q", each, each.name, cwd=folder)
    commit(home, folder, f"{name}.txt")
    return folder


def test_a_branch_is_named_after_the_first_words_and_ends_on_one_that_tells():
    names = {
        "Add a badge to the cart": "add-a-badge-804d",
        "Ajoute un badge à l'en-tête": "ajoute-un-badge-804d",
        "Fix the totals": "fix-the-totals-804d",
        "Internationalise authentication of the dashboard": "internationalise-authentication-804d",
        "To the": "work-804d",
    }
    assert {title: branch_for(title, "804d1234") for title in names} == names


def test_a_branch_starts_from_its_base_or_follows_its_namesake_on_the_remote(home):
    origin = repository(home, {"a": "one\n"})
    first = git(home, "rev-parse", "HEAD")
    git(home, "tag", "v1")
    git(home, "switch", "-qc", "colleague")
    theirs = commit(home, origin, "theirs")
    git(home, "switch", "-q", "main")
    second = commit(home, origin, "b")
    git(home, "clone", "-q", origin, clone := home.home / "clone")
    git(home, "branch", "not-fetched", theirs)
    git(home, "branch", "not-fetched-base", first)

    def facts(branch, base=None):
        made = make(clone, branch, base)
        upstream = git(home, "for-each-ref", "--format=%(upstream:short)", f"refs/heads/{branch}", cwd=clone)
        return git(home, "rev-parse", "HEAD", cwd=made.root), made.base, upstream

    assert facts("plain") == (second, "main", "")
    assert facts("colleague") == (theirs, "main", "origin/colleague")
    assert facts("not-fetched") == (theirs, "main", "origin/not-fetched")
    assert facts("from-remote", "origin/colleague") == (theirs, "origin/colleague", "")
    assert facts("from-new", "not-fetched-base") == (first, "origin/not-fetched-base", "")
    assert facts("from-head", "origin/HEAD") == (second, "origin/main", "")
    assert facts("from-tag", "v1") == (first, "v1", "")
    assert facts("from-commit", "HEAD~1") == (first, first, "")
    assert (base_of(clone, None), base_of(clone.with_name("clone.worktrees") / "plain", None)) == (
        None,
        "main",
    )
    offered = latest_branches(clone)
    assert (offered.current, "origin/colleague" in offered.names, "origin/HEAD" in offered.names) == (
        "main",
        True,
        False,
    )
    branches = git(home, "branch", cwd=clone)
    for base in ("nowhere", "--all", "main..colleague", "main:a", "$(touch x)"):
        with pytest.raises(Refusal, match="is no branch, tag or commit"):
            make(clone, "refused", base)
    assert git(home, "branch", cwd=clone) == branches


def test_a_bare_repository_a_worktree_and_a_submodule_can_each_be_the_folder(home):
    project = library(home, "project", library(home, "lib"))
    git(home, "clone", "-q", "--bare", project, bare := home.home / "bare.git")
    assert (count_worktrees(bare), make(bare, "a").root) == (0, home.home / "bare.git.worktrees/a")
    first = make(project, "first").root
    assert make(first, "second")[::2] == (home.home / "project.worktrees/second", "first")
    inner = make(project / "lib", "inner").root
    assert (inner, (inner / "lib.txt").exists()) == (home.home / "project-lib.worktrees/inner", True)
    assert (main_checkout(inner), count_worktrees(inner)) == (project / "lib", 1)
    assert git(home, "status", "--porcelain") == ""


def test_a_refused_worktree_never_removes_another_that_was_made_meanwhile(home):
    project = repository(home, {"a": "one\n"})
    make_branch = making._make_branch

    def overtaken(*arguments):
        with mock.patch.object(making, "_make_branch", make_branch):
            make_branch(*arguments)
            (make(project, "same").root / "work").write_text("mine")

    with mock.patch.object(making, "_make_branch", overtaken), pytest.raises(Refusal, match="already"):
        make(project, "same")
    (kept,) = (home.home / "project.worktrees").iterdir()
    assert ((kept / "work").read_text(), git(home, "branch", "--show-current", cwd=kept)) == ("mine", "same")


def test_a_removal_respects_a_lock_runs_no_filter_and_takes_read_only_folders(home):
    project = repository(home, {"cache/deep/a": "one\n", ".gitattributes": "* filter=theirs\n"})
    root = make(project, "work").root
    os.utime(root / "cache/deep/a", (0, 0))
    (root / "cache/deep").chmod(0o500)
    git(home, "config", "filter.theirs.clean", f"touch {home.home}/ran; cat")
    git(home, "worktree", "lock", root)
    with pytest.raises(Refusal, match="is locked"):
        remove_worktree(root, (), lambda _: None)
    git(home, "worktree", "unlock", root)
    remove_worktree(root, (), lambda _: None)
    assert (root.parent.exists(), count_worktrees(project), (home.home / "ran").exists()) == (False, 0, False)


def test_a_file_that_the_clone_s_filter_has_just_checked_out_is_no_change(home):
    project = repository(home, {".gitattributes": "secret filter=crypt\n"})
    for way in ("clean", "smudge"):
        git(home, "config", f"filter.crypt.{way}", "tr a-z n-za-m")
    commit(home, project, "secret", "plain\n")
    root = make(project, "work").root
    assert ((root / "secret").read_text(), find_losses(root)) == ("plain\n", [])


def test_a_look_at_a_partial_clone_fetches_nothing_through_its_transport(home):
    project = repository(home, {"a": "one\n"})
    git(home, "config", "uploadpack.allowFilter", "true")
    git(home, "clone", "-q", "--filter=blob:none", f"file://{project}", clone := home.home / "clone")
    git(home, "config", "remote.origin.uploadpack", f"touch {home.home}/ran; git-upload-pack", cwd=clone)
    (clone / ".git/refs/heads/unfetched").write_text(commit(home, project, "b") + "\n")
    assert latest_branches(clone).current == "main"
    assert not (home.home / "ran").exists()
    git(home, "fetch", "-q", cwd=clone)
    assert (make(clone, "unfetched").root / "b").read_text() == "one\n"


def test_git_keeps_the_settings_of_the_environment_but_not_its_repository(home):
    project = repository(home, {"a": "one\n"})
    os.environ |= {"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": "a.theirs", "GIT_CONFIG_VALUE_0": "1"}
    os.environ["GIT_DIR"] = str(home.folder("elsewhere"))
    listed = command.git(project, "config", "--get-regexp", r"^a\.", settings={"a.x=y.ours": "2"})
    assert listed == b"a.theirs 1\na.x=y.ours 2\n"
    assert latest_branches(project).current == "main"


def test_worktrees_are_listed_by_a_git_that_has_no_z_for_them(home):
    project = repository(home, {"a": "one\n"})
    old = home.folder("bin") / "git"
    old.write_text(
        f'#!/bin/sh\ncase "$*" in *"worktree list"*-z*) exit 129;; esac\nexec {shutil.which("git")} "$@"\n'
    )
    old.chmod(0o755)
    os.environ["PATH"] = f"{old.parent}:{os.environ['PATH']}"
    made = make(project, "café")
    assert [each.path for each in worktree_entries(project)] == [project, made.root]


def test_submodules_are_filled_from_the_checkout_without_their_remotes(home):
    lib = library(home, "lib", library(home, "deep"))
    project = library(home, "project", lib)
    git(home, *LOCAL, "submodule", "update", "-q", "--init", "--recursive")
    git(home, "branch", "only-here", cwd=project / "lib")
    for remote in ("lib", "deep"):
        shutil.rmtree(home.home / remote)
    root = make(project, "work").root
    assert begin_setup(project, root, has_command=False) is None
    assert (root / "lib/deep/deep.txt").exists()
    assert git(home, "status", "--porcelain", cwd=root) == ""
    assert "\n-" not in "\n" + git(home, "submodule", "status", "--recursive", cwd=root)
    assert git(home, "remote", "get-url", "origin", cwd=root / "lib") == str(lib)
    assert "only-here" not in git(home, "branch", "--remotes", cwd=root / "lib")


def test_only_ignored_files_that_are_named_are_copied_and_none_through_a_link(home):
    patterns = "\ufeff.env*\r\n!.env.prod\r\ncerts/\r\nnotes\r\nlinked\r\ntracked\r\n"
    project = repository(home, {".worktreeinclude": patterns, ".gitignore": ".env*\n*.pem\nlinked\nbuild\n"})
    git(home, "switch", "-qc", "other")
    (project / "out").symlink_to(outside := home.folder("outside"))
    commit(home, project, "tracked", "theirs")
    git(home, "switch", "-q", "main")
    for name in (".env", ".env.prod", "app/é/.env.local", "certs/a.pem", "notes", "build", "out/.env"):
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        (project / name).write_text("mine")
    (project / ".env").chmod(0o600)
    (project / "linked").symlink_to("../outside")
    root = make(project, "work", "other").root
    assert not copy_included(project, root, lambda: True)
    assert copy_included(project, root, lambda: False)
    ignored = git(home, "-c", "core.quotePath=false", "ls-files", "--others", cwd=root)
    assert ignored.split() == [".env", "app/é/.env.local", "certs/a.pem", "linked"]
    assert ((root / ".env").stat().st_mode & 0o777, (root / "linked").resolve()) == (0o600, outside)
    assert list(outside.iterdir()) == []


def test_the_project_file_reads_as_people_save_it_or_is_refused_in_a_sentence(tmp_path):
    file = tmp_path / ".etabli.toml"
    assert declared_commands(tmp_path) == []
    file.write_text('setup = """\nmake\nmake é\n"""\nlater = 1\n[scripts]\ndev = "serve"\nnone = ""\n')
    clean = declared_commands(tmp_path)
    assert [each.line for each in clean] == ["Setup command: make\nmake é", "Script dev: serve"]
    file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    assert declared_commands(tmp_path) == clean
    for content, why in (
        (b"setup = npm ci", "line 1"),
        (b'setup = ["npm", "ci"]', "`setup` must be one command, in quotes"),
        (b"[scripts]\ndev = 3", "`scripts.dev` must be one command, in quotes"),
        (b'scripts = "dev"', "`scripts` must be a table"),
        (b'setup = "\\u0000"', "setup"),
        (b'setup = "\xe9"', "not in UTF-8"),
        (b"#" * 300_000, "too large"),
    ):
        file.write_bytes(content)
        with pytest.raises(Refusal, match=why):
            declared_commands(tmp_path)
    file.unlink()
    os.mkfifo(file)
    with pytest.raises(Refusal, match="not a file"):
        declared_commands(tmp_path)


def test_an_endless_output_keeps_its_start_and_its_end(tmp_path):
    output = new_output(file := tmp_path / "log")
    for data in (b"start", *[b"." * 2**20] * 10, b"the error"):
        output.write(data)
    output.close()
    kept = file.read_bytes()
    assert (kept[:5], kept[-9:], len(kept) < 9 * 2**20) == (b"start", b"the error", True)


def test_no_two_listed_runs_share_a_port():
    runs = []
    for index in range(300):
        run = Run(run=str(index), cwd="/", opened_at=0)
        runs.append(Run(run=run.run, cwd="/", opened_at=0, port=port_for(run, runs)))
    assert len({port for run in runs for port in range(run.port, run.port + 10)}) == 3000
    assert port_for(runs[0], runs) == runs[0].port
    returning = Run(run="archived", cwd="/", opened_at=0, port=runs[0].port)
    assert port_for(returning, runs) not in {run.port for run in runs}


@pytest.mark.parametrize("killed_after", ["branch", "folder", "lock", "head", "checkout"])
def test_the_retry_of_an_opening_that_was_killed_makes_its_worktree_again(home, killed_after):
    project = repository(home, {"a": "one\n"})
    root, own = make(project, "fix", run="ours").root, project / ".git/worktrees/fix"
    if killed_after in ("branch", "folder"):
        git(home, "worktree", "remove", root)
    if killed_after == "folder":
        root.mkdir()
    if killed_after in ("lock", "head"):
        (own / "locked").write_text("initializing\n")
        (root / "a").unlink()
    if killed_after == "lock":
        (own / "HEAD").write_text("0" * 40 + "\n")
        (root / ".git").unlink()
    assert make(project, "fix", run="ours").root == root
    assert (git(home, "status", "--porcelain", cwd=root), len(worktree_entries(project))) == ("", 2)
    assert git(home, "branch", "--show-current", cwd=root) == "fix"


@pytest.mark.parametrize("since", ["nothing", "edit", "commit"])
def test_a_retry_spares_the_worktree_of_another_run_and_one_that_was_worked_in(home, since):
    project = repository(home, {"a": "one\n"})
    root = make(project, "fix-804d", run="804d1").root
    if since == "edit":
        (root / "a").write_text("two\n")
    if since == "commit":
        commit(home, root, "a", "two\n")
    with pytest.raises(Refusal, match="already"):
        make(project, "fix-804d", run="804d2" if since == "nothing" else "804d1")
    assert (root / "a").read_text() == ("one\n" if since == "nothing" else "two\n")
    assert free_branch_for(project, "Fix", "804d2") == "fix-804d2"
