"""Snapshots, reverts and their undoing, on real repositories."""

import os
import random
import shutil
import subprocess

import msgspec
import pytest

from etabli.protocol.private.run_folder import RunFolder
from etabli.protocol.refusals import Refusal
from etabli.protocol.run import Run
from etabli.workers.git import snapshots
from etabli.workers.git.baseline import absorb, absorb_merges, find_baseline, take_baseline
from etabli.workers.git.checkout import Checkout
from etabli.workers.git.contents import read_content
from etabli.workers.git.marks import Marks, drop_marks
from etabli.workers.git.snapshots import snapshot
from etabli.workers.helpers.review.diffs import hunks, taken_back, text_diff
from etabli.workers.helpers.review.reverting import reverted
from etabli.workers.helpers.review.tree_difference import TreeDifference
from tests.support.checkouts import Repository, keep_git_to
from tests.support.images import png


@pytest.fixture
def box(tmp_path, monkeypatch):
    keep_git_to(tmp_path, monkeypatch)
    return Repository(tmp_path / "project")


def numbered(name, count=30, end="\n"):
    return "".join(f"{name} {number}{end}" for number in range(count))


def since(box, tree):
    checkout = Checkout(box.root)
    return {
        each.path: (each.added, each.removed)
        for each in TreeDifference(checkout, tree, snapshot(checkout)).files()
    }


def test_line_ends_lfs_and_renames_are_as_git_has_them(box):
    box.git("lfs", "install", "--skip-repo")
    attributes = "* text=auto\n*.png filter=lfs -text\n"
    dice = random.Random(1)
    crlf = numbered("line", 200, "\r\n")
    box.commit(
        {
            ".gitattributes": attributes,
            "dos": crlf,
            "logo.png": png(8, 8),
            "one": b"\0" + dice.randbytes(2_000_000),
        }
    )
    os.utime(box.root / "logo.png", (1, 1))
    assert box.counts() == {}

    edited = crlf.replace("line 7\r", "seven\r").replace("line 90\r", "ninety\r")
    box.write({"dos": edited, "one": None, "two": b"\0" + dice.randbytes(2_000_000), "logo.png": png(9, 9)})
    assert box.counts() == {"dos": (2, 2), "logo.png": (1, 1), "one": "binary", "two": "binary"}
    difference = box.uncommitted()
    assert [difference.content("logo.png", old=old) for old in (True, False)] == [png(8, 8), png(9, 9)]
    assert text_diff(difference.texts("dos")).replacements[0].removed == ["line 7"]
    with pytest.raises(Refusal, match="through a filter"):
        box.revert("logo.png", [0])
    box.revert("logo.png")
    box.revert("dos", [1])
    assert box.read("dos") == crlf.replace("line 7\r", "seven\r").encode()
    box.revert("dos")
    assert (box.read("dos"), box.read("logo.png")) == (crlf.encode(), png(8, 8))


def test_reading_runs_the_persons_filters_and_nothing_that_the_repository_names(box):
    inner = Repository(box.root / "inner", {"a": "one\n", ".gitattributes": "* filter=spy"})
    box.commit({"a": "one\n", "b": "one\n", ".gitattributes": "a filter=spy diff=spy\nb filter=upper\n"})
    spy = f"touch {box.root.parent}/ran; cat"
    box.git("config", "--global", "filter.upper.clean", "tr a-z A-Z")
    inner.git("config", "filter.spy.clean", spy)
    for key in (
        "filter.spy.clean",
        "filter.upper.clean",
        "diff.spy.textconv",
        "diff.spy.command",
        "diff.external",
        "core.fsmonitor",
    ):
        box.git("config", key, spy)
    box.git("config", "filter.spy.required", "true")
    for hook in ("reference-transaction", "post-index-change"):
        box.write({f".git/hooks/{hook}": f"#!/bin/sh\n{spy}"})
        (box.root / ".git/hooks" / hook).chmod(0o755)
    box.write({"a": "two\n", "b": "two\n", "inner/a": "two\n"})
    take_baseline(box.root, "work")
    difference = box.uncommitted()
    assert [text_diff(difference.texts(each.path)).lines for each in difference.files()] == [["two"], ["TWO"]]
    assert not (box.root.parent / "ran").exists()


def test_a_revert_puts_back_the_same_bytes_whether_or_not_the_clone_s_filter_had_cleaned_them(box):
    for way in ("clean", "smudge"):
        box.git("config", f"filter.crypt.{way}", "tr a-z n-za-m")
    box.commit({".gitattributes": "secret filter=crypt\n", "secret": "committed\n"})
    checkout = Checkout(box.root)
    committed = checkout.committed_tree()
    box.write({"secret": "mine, and never staged\n"})
    dirty = snapshot(checkout)
    box.commit({"secret": "the agent's\n"})
    for before, wanted in ((dirty, b"mine, and never staged\n"), (committed, b"committed\n")):
        assert TreeDifference(checkout, before, snapshot(checkout)).original("secret").data == wanted


def test_a_merge_under_way_a_held_lock_and_odd_files_are_read_and_left_alone(box, monkeypatch):
    monkeypatch.setattr(snapshots, "SNAPSHOT_FILE_BYTES", 1000)
    box.commit({"a": "one\n", "folder/file": "x\n", "swapped": "x\n", "big": "small\n"})
    box.git("checkout", "-qb", "side")
    box.commit({"a": "side\n"})
    box.git("checkout", "-q", "main")
    box.commit({"a": "main\n"})
    with pytest.raises(subprocess.CalledProcessError):
        box.git("merge", "side")
    (box.root / "folder").rename(box.root.parent / "elsewhere")
    (box.root / "folder").symlink_to(box.root.parent / "elsewhere")
    box.write({"swapped": None, ".git/index.lock": "", "big": "y" * 2000})
    box.write({"swapped/inside": "new\n"})
    Repository(box.root / "unborn")
    index = box.read(".git/index")
    assert box.counts() == {
        "a": (4, 0),
        "big": "huge",
        "folder": (1, 0),
        "folder/file": (0, 1),
        "swapped": (0, 1),
        "swapped/inside": (1, 0),
    }
    assert box.uncommitted().change("big").bytes_after == 2000
    for path, why in (("folder/file", "behind a link"), ("swapped", "in the way")):
        with pytest.raises(Refusal, match=why):
            box.revert(path)
    for path in ("folder", "folder/file", "swapped/inside", "swapped"):
        box.revert(path)
    assert (set(box.counts()), box.read(".git/index")) == ({"a", "big"}, index)
    assert (box.root.parent / "elsewhere/file").exists()


def test_an_undo_keeps_later_edits_or_asks_and_is_then_undone_in_turn(box):
    start = numbered("line")
    box.commit({"a": start})
    box.write({"a": start.replace("line 2\n", "two\n").replace("line 20\n", "  line 20\ntwenty\n")})
    shown = box.uncommitted().change("a").version
    first = box.revert("a", [0])
    with pytest.raises(Refusal, match="changed since it was shown"):
        reverted(box.uncommitted(), "a", shown, None)
    second = box.revert("a", [0], ignore_whitespace=True)
    assert box.read("a").decode() == start.replace("line 20\n", "  line 20\n")
    assert box.counts(ignore_whitespace=True) == {}

    assert box.log.undo(first, force=False) is None
    assert box.read("a").decode() == start.replace("line 2\n", "two\n").replace("line 20\n", "  line 20\n")
    box.write({"a": "mine\n"})
    with pytest.raises(Refusal, match="edited since, in a"):
        box.log.undo(second, force=False)
    third = box.log.undo(second, force=True)
    assert b"twenty" in box.read("a")
    box.log.undo(third, force=False)
    assert box.read("a") == b"mine\n"
    assert [(each.kind, each.undone) for each in box.log.listed()] == [
        ("undo", True),
        *[("revert", True)] * 2,
    ]


def test_a_baseline_outlasts_git_s_pruning_absorbs_what_is_not_the_run_s_and_is_dropped(box):
    box.commit({"a": "one\n", "lock": "1\n"})
    box.write({"notes": "mine\n"})
    take_baseline(box.root, "work")
    box.git("gc", "-q", "--prune=now")
    marks = Marks(Checkout(box.root), "work")
    box.write({"a": "two\n", "notes": "mine\ntheirs\n"})
    before = snapshot(Checkout(box.root))
    box.write({"a": "two\nthree\n", "lock": "2\n"})
    absorb(box.root, "work", before, snapshot(Checkout(box.root)))
    assert since(box, marks.tree("start")) == {"a": (2, 1), "notes": (1, 0)}
    assert len(box.git("log", "--all", "--oneline").splitlines()) == 1
    drop_marks(box.root, "work")
    assert box.git("for-each-ref", "refs/etabli") == b""


@pytest.mark.parametrize("looks_each_time", [True, False])
def test_what_rebases_and_merges_bring_from_the_base_is_not_the_run_s(box, looks_each_time):
    box.commit({"own": "1\n", "theirs": "1\n", "both": numbered("both")})
    box.git("switch", "-qc", "work")
    take_baseline(box.root, "work")
    run = Run(run="work", cwd=str(box.root), repository=str(box.root), base="main", opened_at=0)

    def of_run():
        checkout = Checkout(box.root)
        return since(box, absorb_merges(checkout, run, Marks(checkout, "work").tree("start")))

    def bring(files, *command):
        box.git("switch", "-q", "main")
        box.commit(files)
        box.git("switch", "-q", "work")
        box.git(*command, "main")
        if looks_each_time:
            of_run()

    bring({"before-any-commit": "1\n"}, "rebase")
    box.commit({"own": "2\n"})
    bring({"theirs": "2\n", "merged": "1\n"}, "merge", "--no-edit")
    bring({"theirs": "3\n"}, "rebase")
    bring({"theirs": "1\n", "merged": None}, "pull", "--rebase", ".")
    box.write({"both": "mine\n" + numbered("both")})
    assert of_run() == of_run() == {"own": (1, 1), "both": (1, 0)}

    # Once the base has the run's own commits, they are still its changes.
    box.commit({})
    box.git("branch", "-f", "main", "work")
    bring({"theirs": "4\n"}, "rebase")
    assert of_run() == {"own": (1, 1), "both": (1, 0)}


def test_the_first_release_s_baseline_is_converted(box, tmp_path):
    box.commit({"app/a": "one\n", "app/gone": "x\n", "top": "one\n"})
    box.write({"app/a": "one\nmine\n", "app/notes": "mine\n", "app/gone": None, "top": "mine\n"})
    files = {name.encode(): read_content(box.root / "app" / name) for name in ("a", "notes", "gone")}
    stored = {"version": 1, "commit": box.git("rev-parse", "HEAD").decode().strip(), "files": files}
    RunFolder(tmp_path).released_baseline.write_bytes(msgspec.msgpack.encode(stored))
    box.write({"app/a": "one\nmine\ntheirs\n", "app/new": "theirs\n"})
    start = find_baseline(Checkout(box.root / "app"), "work", RunFolder(tmp_path))
    assert since(box, start) == {"app/a": (1, 0), "app/new": (1, 0)}


NAMES = ("a", "b.crlf", "src/c", "src/deep/é *", "-d", ":e", "f.ignored")
LINES = (
    b"a\n",
    b"b\n",
    b"  b\n",
    b"c\r\n",
    b"\n",
    b"\xef\xbb\xbfd\n",
    *(b"line %d\n" % n for n in range(20)),
)
ACTIONS = (*["edit"] * 4, "new", "new", "move", "delete", "chmod", "stage", "binary", "commit")


def edit_at_random(box, dice):
    present = [name for name in NAMES if (box.root / name).exists()]
    name, action = dice.choice(present or NAMES), dice.choice(ACTIONS) if present else "new"
    if action == "edit":
        lines = box.read(name).splitlines(keepends=True)
        for _ in range(dice.randint(1, 3)):
            at = dice.randint(0, len(lines))
            lines[at : at + dice.randint(0, 2)] = dice.choices(LINES, k=dice.randint(0, 3))
        box.write({name: b"".join(lines).removesuffix(dice.choice((b"", b"", b"\n")))})
    elif action in ("new", "binary"):
        text = b"".join(dice.choices(LINES, k=dice.randint(0, 40)))
        box.write({dice.choice(NAMES): text + b"\0" * (action == "binary")})
    elif action == "move":
        content = box.read(name)
        box.write({name: None})
        box.write({dice.choice(NAMES): content})
    elif action == "delete":
        box.write({name: None})
    elif action == "chmod":
        (box.root / name).chmod(dice.choice((0o600, 0o755)))
    elif action == "stage":
        box.git("add", "--force", "--", f"./{name}")
    else:
        box.git("commit", "-qm", "Work", "--allow-empty")


def numstat(box, *flags):
    """What git says of a copy in which everything is staged."""
    index = box.root.with_name("index")
    shutil.copy2(box.root / ".git/index", index)
    box.git("add", "--all", GIT_INDEX_FILE=str(index))
    fields = iter(
        box.git("diff", "--cached", "--numstat", "-z", *flags, GIT_INDEX_FILE=str(index))
        .decode()
        .split("\0")[:-1]
    )
    counts = {}
    for field in fields:
        added, removed, path = field.split("\t")
        path = path or (next(fields), next(fields))[1]
        counts[path] = "binary" if added == "-" else (int(added), int(removed))
    return counts


def on_disk(box):
    files = (box.root / name for name in NAMES)
    return {file: (file.read_bytes(), file.stat().st_mode) for file in files if file.exists()}


@pytest.mark.parametrize("seed", range(5))
def test_after_random_edits_the_counts_are_git_s_and_after_random_reverts_all_can_be_undone(box, seed):
    dice = random.Random(seed)
    texts = {name: b"".join(dice.choices(LINES, k=40)) for name in NAMES[:5]}
    box.commit(texts | {".gitignore": "*.ignored", ".gitattributes": "*.crlf text eol=crlf"})
    # What was on the disk before each revert, and after it.
    history = []
    for _ in range(6):
        for _ in range(dice.randint(1, 4)):
            edit_at_random(box, dice)
        difference = box.uncommitted()
        assert box.counts() == numstat(box)
        readable = [each for each in difference.files() if not each.opaque]
        for each in readable:
            old, new, spans = texts = difference.texts(each.path)
            assert taken_back(old, new, spans) == b"".join(old)
            signs = [line.sign for hunk in hunks(text_diff(texts)) for line in hunk]
            assert (signs.count("+"), signs.count("-")) == (each.added, each.removed)
        if not difference.files():
            continue
        change, before, staged = dice.choice(difference.files()), on_disk(box), box.read(".git/index")
        spans = range(len(difference.texts(change.path).spans) if change in readable else 0)
        parts = dice.sample(spans, 1) if spans and dice.random() < 0.5 else None
        history.append((box.revert(change.path, parts), before, on_disk(box)))
        assert box.read(".git/index") == staged
        assert parts or change.path not in box.counts()

    assert history
    for id, before, after in reversed(history):
        present = on_disk(box)
        touched = [file for file in {*before, *after} if before.get(file) != after.get(file)]
        overwriting = box.log.undo(id, force=True)
        for file in touched:
            if present.get(file) == after.get(file):
                assert on_disk(box).get(file) == before.get(file)
        if overwriting:
            box.log.undo(overwriting, force=False)
            assert on_disk(box) == present
