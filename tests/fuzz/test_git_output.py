"""What is read from the real git, on files whose names and lines look like git's own output."""

import tempfile
from pathlib import Path

import pytest

from etabli.protocol.text import well_formed
from etabli.workers.branches.trial import try_merge
from etabli.workers.git import comparing
from etabli.workers.git.checkout import Checkout
from etabli.workers.git.repository import main_checkout
from etabli.workers.git.worktrees import worktree_entries
from etabli.workers.helpers.review.diffs import split_lines, taken_back
from tests.fuzz.mutating import fuzz, spoil_sequence
from tests.support.checkouts import Repository, keep_git_to

NAME_PIECES = (*'ab \t\n\r"\\:*-é東\u2028\x85', "\udcff", " -> ", " => ", ":100644 ", "1\t2\t", "?? ", "HEAD")
LINES = [
    *(b"%d\n" % number for number in range(4)),
    *(b"@@ -1,2 +1 @@\n", b"--- a/x\n", b"+++ b/x\n", b"\\ No newline at end of file\n", b"-\n", b"+\n"),
    *(b"\n", b" \n", b"\r\n", b"one\rtwo\n", b"\x0c\n", b"\xe9\n", b"\xef\xbb\xbf\n", b"diff --git a b\n"),
]


@pytest.fixture
def new_box(tmp_path, monkeypatch):
    keep_git_to(tmp_path, monkeypatch)
    return lambda files: Repository(Path(tempfile.mkdtemp(dir=tmp_path), "project"), files)


def odd_names(chance, count):
    """Each has a number of its own, so that none is the folder of another."""
    for number in range(count):
        first, last = ("".join(chance.choices(NAME_PIECES, k=chance.randint(1, 3))) for _ in range(2))
        yield f"{first}{number}{chance.choice(['', '/'])}{last}"


def text_of(chance, lines):
    return b"".join(lines).removesuffix(chance.choice([b"", b"", b"\n"]))


@fuzz(10)
def test_every_change_is_listed_under_its_name_and_its_spans_lead_back_to_the_old_text(new_box, chance):
    gone, moved, renamed, new, *edited = odd_names(chance, 8)
    lines = {name: chance.choices(LINES, k=chance.randrange(20)) for name in edited}
    before = {name: text_of(chance, each) for name, each in lines.items()}
    odd = [[line] for line in LINES]
    after = {name: text_of(chance, spoil_sequence(chance, each, odd)) for name, each in lines.items()}
    box = new_box(before | {gone: "gone\n", moved: "moved\n" * 9})
    box.write(after | {gone: None, moved: None, renamed: "moved\n" * 9, new: "new\n"})

    changed = [name for name in edited if before[name] != after[name]]
    assert {line[3:] for line in Checkout(box.root).status()} == {gone, moved, renamed, new, *changed}
    difference = box.uncommitted()
    statuses = {gone: "deleted", renamed: "renamed", new: "added"} | dict.fromkeys(changed, "modified")
    assert {each.path: each.status for each in difference.files()} == {
        well_formed(name): status for name, status in statuses.items()
    }
    assert difference.change(well_formed(renamed)).renamed_from == well_formed(moved)
    for name in changed:
        change, texts = difference.change(well_formed(name)), difference.texts(well_formed(name))
        assert (texts.old, texts.new) == (split_lines(before[name]), split_lines(after[name]))
        assert taken_back(*texts) == before[name]
        assert [sum(len(span[side]) for span in texts.spans) for side in (0, 1)] == [
            change.removed,
            change.added,
        ]
        assert comparing.entry_in(Checkout(box.root), "HEAD", name).blob


@fuzz(5)
def test_conflicts_and_worktrees_keep_their_names(new_box, chance):
    place, calm, *disputed = odd_names(chance, 4)
    box = new_box(dict.fromkeys([calm, *disputed], "first\n"))
    box.git("worktree", "add", "-qb", "other", worktree := box.root.with_name("beside") / place)
    box.commit(dict.fromkeys([calm, *disputed], "ours\n"))
    for name in disputed:
        (worktree / name).write_text("theirs\n")
    box.git("-C", worktree, "commit", "-qam", "Theirs")
    assert [entry.path for entry in worktree_entries(box.root)] == [box.root, worktree]
    assert main_checkout(worktree) == box.root
    assert {*try_merge(worktree, "other", "main").conflicts} == {*disputed}
