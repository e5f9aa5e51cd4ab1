"""What a run has changed in its folder."""

import os

import pytest

from tests.support.git import git, repository
from tests.support.scripts import ALLOW_BASH, agent, bash, gate, script, tool, write
from tests.support.tab import RefusedError, tools
from tests.support.terminal import BOTH_WAYS, open_terminal
from tests.support.waiting import until


def numbered(name, count=20):
    return "".join(f"{name} {n}\n" for n in range(count))


def summary(changes):
    return {
        each["path"]: (
            each["renamed_from"] or each["status"],
            each["opaque"] or (each["added"], each["removed"]),
        )
        for each in changes
    }


def changed_lines(tab, run, path, **fields):
    lines = (line for hunk in tab.call("read_change", run=run, path=path, **fields)["hunks"] for line in hunk)
    return [f"{line['sign']}{line['number']} {line['text']}" for line in lines if line["sign"] != " "]


def fingerprint(repository):
    """All of it but the objects and the refs of our snapshots."""
    files = (path for path in (repository / ".git").rglob("*") if path.is_file())
    theirs = (path for path in files if not {"objects", "etabli"} & set(path.relative_to(repository).parts))
    return {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in theirs}


def test_each_kind_of_change_is_told_apart_from_earlier_work_and_reading_alters_nothing(service, tab):
    names = ("edited", "dirty", "both", "gone", "moved", "reworked", "touched", "tool", "reverted")
    files = {name: numbered(name) for name in names} | {
        "logo": b"\0a",
        "huge": "x" * 5_000_000,
        ".gitignore": ".env",
    }
    project = repository(service, files)
    for name in ("dirty", "both", "reverted"):
        (project / name).write_text(numbered(name) + "mine\n")
    (project / "notes").write_text("mine\n")
    git(service, "config", "filter.spy.clean", "touch ../filtered; cat")
    (project / ".git/info/attributes").write_text("touched filter=spy")
    os.utime(project / "touched", (1, 1))
    before = fingerprint(project)
    run = tab.open(project)
    assert (tab.call("list_changes", run=run)["files"], fingerprint(project)) == ([], before)
    assert not (service.home / "filtered").exists()

    (project / "edited").write_text(numbered("edited").replace("edited 4\n", "café\n"))
    git(service, "commit", "-qm", "Edit", "edited")
    git(service, "checkout", "-q", "reverted")
    (project / "both").write_text(numbered("both") + "mine\ntheirs\n")
    for name in ("gone", "reworked"):
        (project / name).unlink()
    (project / "moved").rename(service.folder("project/a dir") / "-n:é*")
    (project / "new name").write_text(numbered("reworked") + "more\n")
    (project / "logo").write_bytes(b"\0bc")
    (project / "huge").write_text("y" * 5_000_000)
    (project / "tool").chmod(0o755)
    (project / os.fsdecode(b"caf\xe9")).write_bytes(b"\xef\xbb\xbfone\r\ntwo\r\n")
    (project / "link").symlink_to(service.state / "secret")
    (project / ".env").write_text("ignored")
    os.mkfifo(project / "pipe")
    before = fingerprint(project)

    changes = tab.call("list_changes", run=run)
    assert summary(changes["files"]) == {
        "a dir/-n:é*": ("moved", (0, 0)),
        "both": ("modified", (1, 0)),
        "caf\ufffd": ("added", (2, 0)),
        "edited": ("modified", (1, 1)),
        "gone": ("deleted", (0, 20)),
        "huge": ("modified", "huge"),
        "link": ("added", (1, 0)),
        "logo": ("modified", "binary"),
        "new name": ("reworked", (1, 0)),
        "reverted": ("modified", (0, 1)),
        "tool": ("modified", (0, 0)),
    }
    assert list(summary(changes["earlier"])) == ["both", "dirty", "notes", "reverted"]
    assert changed_lines(tab, run, "edited") == ["-5 edited 4", "+5 café"]
    assert changed_lines(tab, run, "both") == ["+22 theirs"]
    assert changed_lines(tab, run, "both", earlier=True) == ["+21 mine"]
    assert changed_lines(tab, run, "new name", renamed_from="reworked") == ["+21 more"]
    assert changed_lines(tab, run, "caf\ufffd") == ["+1 one", "+2 two"]
    assert changed_lines(tab, run, "link") == [f"+1 {service.state / 'secret'}"]
    for path in ("../etabli/secret", ".env", str(service.state / "secret")):
        with pytest.raises(RefusedError, match="not among them"):
            tab.call("read_change", run=run, path=path)
    assert fingerprint(project) == before


def test_a_subfolder_a_checkout_with_crlf_and_a_repository_with_no_commit(service, tab):
    project = repository(service, {"top": "a\n", "app/a": "one\ntwo\n", ".gitattributes": "* text eol=crlf"})
    (project / "app/a").unlink()
    git(service, "checkout", "app/a")
    unborn = service.folder("unborn")
    git(service, "init", "-q", cwd=unborn)
    inner, fresh = tab.open(project / "app"), tab.open(unborn)
    (project / "top").write_text("b\n")
    (project / "app/a").write_bytes(b"one\r\n2\r\n")
    (unborn / "first").write_text("a\n")
    for arguments in (("add", "."), ("commit", "-qm", "First")):
        git(service, *arguments, cwd=unborn)
    assert summary(tab.call("list_changes", run=inner)["files"]) == {
        "a": ("modified", (1, 1)),
        "../top": ("modified", (1, 1)),
    }
    assert changed_lines(tab, inner, "a") == ["-2 two", "+2 2"]
    git(service, "checkout", "app/a")
    git(service, "mv", "app/a", "app/b")
    git(service, "init", "-q", "app/nested")
    tab.call("set_mode", run=inner, mode="acceptEdits")
    tab.turn(inner, script(write(project / "app/nested/c")))
    expected = {"../top": ("modified", (1, 1)), "b": ("a", (0, 0)), "nested/c": ("added", (1, 0))}
    until(lambda: summary(tab.call("list_changes", run=inner)["files"]) == expected)
    assert summary(tab.call("list_changes", run=fresh)["files"]) == {"first": ("added", (1, 0))}


def test_without_git_the_agents_own_edits_are_shown_since_the_work_began_and_can_be_reverted(service, tab):
    project = service.project
    service.settings(ALLOW_BASH)
    for name in ("mine", "theirs"):
        (project / name).write_text(numbered(name))

    def edit(name, old, new):
        path = str(project / name)
        return tool("Read", file_path=path), tool("Edit", file_path=path, old_string=old, new_string=new)

    run = tab.open(project, mode="acceptEdits")
    assert tab.call("list_changes", run=run)["files"] == []
    session = tab.turn(run, script(*edit("mine", "mine 0", "earlier")))["run"]["session"]
    tab.call("stop", run=run)
    run = tab.open(project, mode="acceptEdits", resume=session)
    steps = (write(project / "new"), bash("touch shell"), agent(*edit("theirs", "theirs 2\n", "two\n")))
    tab.turn(run, script(*edit("mine", "mine 3\n", ""), *steps))
    expected = {"mine": ("modified", (1, 2)), "new": ("added", (1, 0)), "theirs": ("modified", (1, 1))}
    until(
        lambda: summary(tab.call("list_changes", run=run)["files"]) == expected,
        lambda: tab.call("list_changes", run=run),
    )
    assert (tab.call("list_changes", run=run)["source"], changed_lines(tab, run, "mine")) == (
        "edits",
        ["-1 mine 0", "+1 earlier", "-4 mine 3"],
    )
    service.run("revert", run, "mine")
    assert (project / "mine").read_text() == numbered("mine")


def counts(service, run, scope="run"):
    files = service.json("changes", run, "--scope", scope)["files"]
    return {each["path"]: (each["added"], each["removed"]) for each in files}


def compared(tab, run, scope="run"):
    files = tab.call("compare", run=run, scope=scope)["files"]
    return {each["path"]: (each["added"], each["removed"]) for each in files}


def slow_down_snapshots(service):
    """So that a tool that did not wait for its turn's snapshot would write its file before git reads it."""
    git(service, "config", "--global", "filter.slow.clean", "sleep 0.3; cat")
    (service.project / ".git/info/attributes").write_text("0slow filter=slow")
    (service.project / "0slow").write_text("slow\n")


def test_each_scope_outlasts_a_stop_a_resume_a_fork_and_sleep_and_the_counts_follow(service, tab):
    service.settings(ALLOW_BASH)
    project = repository(service, {"shared.txt": "one\n", "src/a": numbered("a")})
    git(service, "checkout", "-qb", "side")
    (project / "before").write_text("committed\n")
    git(service, "add", ".")
    git(service, "commit", "-qm", "Before")
    (project / "notes").write_text("mine\n")
    run = tab.open(project / "src", mode="acceptEdits")
    tab.turn(run, script(bash("echo two >> ../shared.txt; sed -i '2d;19d' a")))
    tab.row(run, added=1, removed=2)
    (project / "notes").write_text("mine\nby hand\n")
    slow_down_snapshots(service)
    prompt = tab.send(run, script(bash("echo three >> ../notes"), bash(gate("../../go"))))
    tab.wait(run, lambda state: any("until" in each["text"] for each in tools(state)))
    tab.send(run, script(write(project / "src/new")), steer=True)
    (service.home / "go").touch()
    session = tab.finish(run, prompt)["run"]["session"]
    (project / ".git/info/attributes").unlink()
    assert compared(tab, run, "turn") == {"notes": (1, 0), "src/new": (1, 0)}
    own = compared(tab, run)
    assert own == {"0slow": (1, 0), "notes": (2, 0), "shared.txt": (1, 0), "src/a": (0, 2), "src/new": (1, 0)}
    assert counts(service, run, "uncommitted") == own | {"notes": (3, 0)}
    assert compared(tab, run, "branch") == own | {"notes": (3, 0), "before": (1, 0)}
    tab.turn(run, "Only words")
    assert compared(tab, run, "turn") == {}

    tab.call("stop", run=run)
    fork = tab.open(project / "src", resume=session, fork=True)
    resumed = tab.open(project / "src", resume=session)
    tab.call("sleep", run=resumed)
    assert compared(tab, fork) == compared(tab, resumed) == own
    assert "Hunk 2" in service.run("changes", resumed, "src/a")
    service.run("revert", resumed, "src/a", "--hunk", "2")
    assert compared(tab, resumed)["src/a"] == (0, 1)
    tab.row(resumed, removed=1, asleep=True)
    service.run("undo", resumed)
    assert compared(tab, resumed) == own
    assert "nothing to undo" in service.refused("undo", resumed)


@BOTH_WAYS
def test_a_terminal_s_turn_misses_no_edit_with_or_without_hooks(service, tab, settings):
    service.settings(settings | ALLOW_BASH)
    repository(service, {"a": "one\n"})
    run, _ = open_terminal(service, tab)
    tab.turn(run, script(bash("echo two >> a")))
    tab.row(run, added=1)
    slow_down_snapshots(service)
    state = tab.turn(run, script(bash("echo three >> a")))
    # With no hook to wait in, what was written between the turns counts too.
    expected = {"a": (1, 0)} | ({"0slow": (1, 0)} if settings else {})
    until(lambda: compared(tab, run, "turn") == expected, lambda: compared(tab, run, "turn"))
    assert [item for item in state["thread"] if item["kind"] == "notice"] == []
