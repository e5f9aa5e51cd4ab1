"""A run's worktree from its making to its removal, through the service."""

import json
from pathlib import Path

import pytest

from tests.support.git import git, repository
from tests.support.scripts import hook, script, write
from tests.support.tab import RefusedError
from tests.support.terminal import open_terminal


def test_a_run_of_either_kind_works_in_a_new_worktree(service, tab):
    repository(service, {"app/main.py": "one\n"})
    run = tab.watch(
        service.run("open", service.project / "app", "--worktree", "fix/café", "--mode", "acceptEdits")
    )
    place = service.home / "project.worktrees" / "fix-café"
    assert (tab.state(run)["run"]["cwd"], tab.state(run)["run"]["worktree"]) == (
        str(place / "app"),
        "fix/café",
    )
    tab.turn(run, script(write("new.py")))
    assert (git(service, "status", "-s", cwd=place), git(service, "status", "-s")) == ("?? app/new.py", "")
    assert f"the run {run} is live" in service.refused("worktree", "remove", place, "--force")
    git(service, "branch", "existing")
    terminal, _ = open_terminal(service, tab, worktree="existing")
    trusted = json.loads((service.claude / ".claude.json").read_text())["projects"]
    assert [path for path, each in trusted.items() if each.get("hasTrustDialogAccepted")] == [
        tab.state(terminal)["run"]["cwd"]
    ]


def test_a_refused_worktree_says_why_and_leaves_nothing(service, tab):
    assert "the folder is not a git repository." in service.refused(
        "open", service.project, "--worktree", "a"
    )
    repository(service, {".claude/settings.json": json.dumps({"hooks": hook("SessionStart", "touch ran")})})
    for branch, why in (
        ("a b", "not a valid name"),
        ("-f", "not a valid name"),
        ("main", "already"),
        ("ok", "--trust"),
    ):
        with pytest.raises(RefusedError, match=why):
            tab.open(service.project, worktree=branch)
    assert (git(service, "branch"), service.json("worktree", "list", service.project)) == ("* main", [])
    assert not (service.home / "project.worktrees").exists()


def test_the_programs_that_a_clone_names_run_for_a_worktree_only_after_consent(service, tab):
    repository(service, {"a": "one\n", ".gitattributes": "a filter=loud\n", ".etabli.toml": 'setup = "true"'})
    git(service, "remote", "add", "origin", service.project)
    git(service, "config", "remote.origin.uploadpack", "touch ~/ran-fetch; git-upload-pack")
    git(service, "config", "filter.loud.smudge", "touch ~/ran-filter; tr a-z A-Z")
    for scope in ("--global", "--local"):
        git(service, "config", scope, "filter.own.smudge", "cat")
    opening = {"folder": str(service.project), "worktree": "first"}
    with pytest.raises(RefusedError) as refused:
        tab.call("open", **opening)
    powers = refused.value.problem["powers"]
    assert [each["name"] or each["kind"] for each in powers] == [
        "remote.origin.uploadpack",
        "filter.loud.smudge",
        "setup",
    ]
    assert list(service.home.glob("ran-*")) == []
    opened = tab.call("open", **opening, trust=True, agreed=[each["id"] for each in powers])
    assert (Path(opened["cwd"], "a").read_text(), len(list(service.home.glob("ran-*")))) == ("ONE\n", 2)
    service.run("open", service.project, "--worktree", "second")
    git(service, "config", "filter.loud.smudge", "rev")
    assert "filter.loud.smudge: rev" in service.refused("open", service.project, "--worktree", "third")


def test_removal_never_discards_work_unasked(service, tab):
    repository(service, {"a": "one\n", ".gitignore": ".env\n"})
    place = Path(tab.call("open", folder=str(service.project), worktree="work")["cwd"])
    service.run("stop", "--all")
    git(service, "commit", "--allow-empty", "-qm", "Unmerged", cwd=place)
    for name in ("a", "b", ".env"):
        (place / name).write_text("mine")
    (listed,) = service.json("worktree", "list", service.project)
    assert (listed["unmerged"], listed["losses"]) == (1, ["changed: a", "untracked: b", "ignored: .env"])
    assert "ignored: .env" in service.refused("worktree", "remove", place)
    assert "not a linked worktree" in service.refused("worktree", "remove", service.project)
    git(service, "checkout", "-q", "--detach", cwd=place)
    git(service, "commit", "--allow-empty", "-qm", "Stray", cwd=place)
    with pytest.raises(RefusedError, match=r"commit: \w+ Stray"):
        tab.call("remove_worktree", folder=str(place), discard=listed["losses"])
    service.run("worktree", "remove", place, "--force")
    assert (place.exists(), git(service, "log", "-1", "--format=%s", "work")) == (False, "Unmerged")


def test_what_git_status_does_not_tell_still_counts_as_a_loss(service, tab):
    repository(service, {"local.conf": "a"})
    path = service.home / "other"
    git(service, "worktree", "add", "-q", path)
    git(service, "clone", "-q", service.project, path / "library")
    for arguments in (
        ("add", "library"),
        ("commit", "-qm", "Add"),
        ("update-index", "--skip-worktree", "local.conf"),
    ):
        git(service, *arguments, cwd=path)
    (path / "local.conf").write_text("mine")
    (worktree,) = tab.call("list_worktrees", folder=str(path))["worktrees"]
    assert [loss.rpartition(": ")[2] for loss in worktree["losses"]] == ["library", "local.conf"]
    assert "would discard work" in service.refused("worktree", "remove", path)


def test_a_worktree_belongs_to_its_repository_in_the_history_even_once_it_is_removed(service, tab):
    project = str(repository(service, {"kept": "one\n"}))
    runs = [tab.open(project), tab.open(project, worktree="kept"), tab.open(project, worktree="removed")]
    main, kept, removed = (tab.turn(run, "walnut")["run"] for run in runs)
    for run in runs:
        tab.call("stop", run=run)
    tab.call("remove_worktree", folder=removed["cwd"])

    assert [each["name"] for each in service.json("usage")["projects"]] == [project]
    assert [(each["cwd"], each["sessions"]) for each in tab.call("list_projects")["projects"]] == [
        (project, 3)
    ]
    assert tab.call("recent_projects") == [project]
    listed = {each["session"]: each["cwd"] for each in tab.call("list_sessions", cwd=project)["sessions"]}
    assert listed == {main["session"]: project, kept["session"]: kept["cwd"], removed["session"]: project}
    assert {
        each["session"] for each in service.json("search", "walnut", "--project", project)
    } == listed.keys()
