"""What a run has changed in its folder."""

import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from etabli.workers.git.contents import Content, Versions
from etabli.workers.helpers.review.diffs import hunks, list_changes
from tests.support.git import git, repository
from tests.support.scripts import ALLOW_BASH, agent, bash, script, tool, write
from tests.support.tab import RefusedError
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


def fingerprint(folder):
    return {
        path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in folder.rglob("*")
    }


def test_each_kind_of_change_is_told_apart_from_earlier_work_and_reading_alters_nothing(service, tab):
    names = ("edited", "dirty", "both", "gone", "moved", "reworked", "touched", "tool", "reverted")
    files = {name: numbered(name) for name in names} | {
        "logo": b"\0a",
        "huge": "x" * 2_000_000,
        ".gitignore": ".env",
    }
    project = repository(service, files)
    for name in ("dirty", "both", "reverted"):
        (project / name).write_text(numbered(name) + "mine\n")
    (project / "notes").write_text("mine\n")
    git(service, "config", "filter.spy.clean", "touch ../filtered; cat")
    (project / ".git/info/attributes").write_text("touched filter=spy")
    os.utime(project / "touched", (1, 1))
    before = fingerprint(project / ".git")
    run = tab.open(project)
    assert (tab.call("list_changes", run=run)["files"], fingerprint(project / ".git")) == ([], before)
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
    (project / "huge").write_text("y" * 2_000_000)
    (project / "tool").chmod(0o755)
    (project / os.fsdecode(b"caf\xe9")).write_bytes(b"\xef\xbb\xbfone\r\ntwo\r\n")
    (project / "link").symlink_to(service.state / "secret")
    (project / ".env").write_text("ignored")
    os.mkfifo(project / "pipe")
    before = fingerprint(project / ".git")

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
    assert fingerprint(project / ".git") == before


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
    assert summary(tab.call("list_changes", run=inner)["files"]) == {"a": ("modified", (1, 1))}
    assert changed_lines(tab, inner, "a") == ["-2 two", "+2 2"]
    git(service, "checkout", "app/a")
    git(service, "mv", "app/a", "app/b")
    git(service, "init", "-q", "app/nested")
    tab.call("set_mode", run=inner, mode="acceptEdits")
    tab.turn(inner, script(write(project / "app/nested/c")))
    expected = {"b": ("a", (0, 0)), "nested/c": ("added", (1, 0))}
    until(lambda: summary(tab.call("list_changes", run=inner)["files"]) == expected)
    assert summary(tab.call("list_changes", run=fresh)["files"]) == {"first": ("added", (1, 0))}


def test_without_git_the_agents_own_edits_of_this_run_are_shown(service, tab):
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
    expected = {"mine": ("modified", (0, 1)), "new": ("added", (1, 0)), "theirs": ("modified", (1, 1))}
    until(
        lambda: summary(tab.call("list_changes", run=run)["files"]) == expected,
        lambda: tab.call("list_changes", run=run),
    )
    assert (tab.call("list_changes", run=run)["source"], changed_lines(tab, run, "mine")) == (
        "edits",
        ["-4 mine 3"],
    )


TEXTS = st.lists(st.sampled_from([b"a\n", b"b\n", b"c\r\n", b"\n", b"d"]), max_size=40).map(b"".join)


@given(TEXTS, TEXTS)
def test_a_diff_leads_from_the_old_text_to_the_new_and_agrees_with_its_counts(old, new):
    pair = Versions("a", Content(len(old), old), Content(len(new), new))
    lines = [line for hunk in hunks(pair) for line in hunk]
    removed, added = ({line.number for line in lines if line.sign == sign} for sign in "-+")
    kept_old, kept_new = (
        [line for number, line in enumerate(text.splitlines(keepends=True), 1) if number not in changed]
        for text, changed in ((old, removed), (new, added))
    )
    assert kept_old == kept_new
    assert all(
        line.text.strip() == (old if line.sign == "-" else new).split(b"\n")[line.number - 1].decode().strip()
        for line in lines
    )
    assert [(each.added, each.removed) for each in list_changes([pair])] == (
        [(len(added), len(removed))] if old != new else []
    )
