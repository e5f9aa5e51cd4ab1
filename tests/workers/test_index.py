import contextlib
import itertools
import json
import os
import sqlite3
import time
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from etabli.protocol.commands import CheckHistory, ListProjects, ListSessions, Search, Usage
from etabli.workers.drivers.claude.files import find_transcript
from etabli.workers.drivers.claude.history import ClaudeReader
from etabli.workers.helpers.index import scan
from etabli.workers.helpers.index.database import Database
from etabli.workers.helpers.index.history_index import HistoryIndex
from etabli.workers.helpers.sessions import Sessions
from tests.support.tab import RefusedError
from tests.support.transcripts import assistant, call, chat, encode, store, user
from tests.support.waiting import until


def found(ask, text):
    return sorted(match.item for match in ask(Search(text, limit=1000)).matches)


def index_file(instance, ending="db"):
    (file,) = instance.state.glob(f"history-*.{ending}")
    return file


def index_bytes(instance):
    return b"".join(file.read_bytes() for file in instance.state.glob("history-*"))


def test_projects_go_by_each_transcripts_own_folder(instance, ask):
    real = str(instance.project)
    store(
        instance,
        [{"type": "queue-operation"}, *chat(1, cwd=real), user("x", "a0", "Moved", cwd="/tmp")],
        "one",
    )
    store(
        instance, [*chat(1, cwd=real), {"type": "custom-title", "customTitle": "Named"}], "two", "elsewhere"
    )
    store(instance, chat(1, cwd="/gone"), "three")
    store(instance, chat(1, cwd="/side", isSidechain=True), "agent-a1")
    store(instance, chat(1, cwd="/deep"), "journal", "stored/one/other")
    assert {(each.cwd, each.sessions, each.exists) for each in ask(ListProjects()).projects} == {
        (real, 2, True),
        ("/gone", 1, False),
    }
    assert {(each.session, each.title) for each in ask(ListSessions(real)).sessions} == {
        ("one", "Question 0"),
        ("two", "Named"),
    }


def test_a_long_title_says_that_it_is_cut(instance, ask):
    store(instance, [user("u", None, "oak " * 100)])
    assert [each.title for each in ask(ListSessions("/work")).sessions] == [("oak " * 30).strip() + "…"]


def test_only_what_was_appended_is_read_and_a_half_written_line_waits(instance, ask):
    path, line = store(instance, chat(300)), encode([user("new", "a299", "Fresh")])
    ask(ListProjects())
    for part, expected in ((line[:20], []), (line[20:], ["new"])):
        with path.open("ab") as file:
            file.write(part)
        with mock.patch.object(scan.FileTexts, "add", autospec=True, side_effect=scan.FileTexts.add) as add:
            assert found(ask, "fresh") == expected
        assert add.call_count == len(expected)
    assert ask(CheckHistory()).counts == {}


def test_a_rewritten_or_deleted_file_takes_its_old_content_with_it(instance, ask):
    path = store(instance, [user("u", None, "before"), assistant("a", "u", "Yes", tokens=5)])
    assert found(ask, "before") == ["u"]
    store(instance, [user("u", None, "behind"), assistant("a", "u", "Yes", tokens=3), user("v", "a", "more")])
    assert (found(ask, "before"), found(ask, "behind"), ask(Usage()).output_tokens) == ([], ["u"], 3)
    path.unlink()
    assert (found(ask, "behind"), ask(ListProjects()).projects, ask(Usage()).messages) == ([], [], 0)
    assert b"behind" not in index_bytes(instance)


def spoil_the_middle(file):
    content = file.read_bytes()
    file.write_bytes(content[:8192] + b"\xff" * (len(content) - 8192))


def change_version(file):
    with contextlib.closing(sqlite3.connect(file)) as sql:
        sql.executescript("PRAGMA user_version = 0")
        (table,) = sql.execute("SELECT name FROM sqlite_schema").fetchone()
        sql.executescript(f"DELETE FROM {table}")


@pytest.mark.parametrize(
    "spoil",
    [
        Path.unlink,
        lambda file: file.write_text("nonsense" * 999),
        lambda file: os.truncate(file, 9000),
        spoil_the_middle,
        change_version,
    ],
)
@pytest.mark.parametrize("ending", ["db", "words"])
def test_a_spoilt_index_is_made_again(instance, ask, spoil, ending):
    store(instance, chat(3))
    ask(ListProjects())
    spoil(index_file(instance, ending))
    assert found(ask, "question") == ["u0", "u1", "u2"]
    assert index_file(instance, ending).stat().st_mode & 0o077 == 0


def test_with_no_folder_to_write_in_the_answer_is_still_given(instance, ask):
    store(instance, chat(1))
    instance.state.write_text("a file")
    assert (found(ask, "question"), ask(CheckHistory()).index_path) == (["u0"], None)


def test_each_bad_file_costs_only_itself_and_is_counted(instance, ask):
    store(
        instance,
        [user("u", None, "kept"), b'{"cut', b"\0\0\0", user("v", "u", "kept \\ud83c", timestamp=7)],
        "damaged",
    )
    folder = store(instance, [], "empty").parent
    (folder / "dangling.jsonl").symlink_to("nowhere")
    (folder / "loop.jsonl").symlink_to("loop.jsonl")
    os.mkfifo(folder / "pipe.jsonl")
    pruned = store(instance, chat(1), "pruned")
    (instance.folder(".claude/sessions") / "1.json").write_text(json.dumps({"pid": 1, "mood": "new"}))
    (instance.claude / "sessions" / "2.json").write_text("{")

    def prune_then_open(path):
        pruned.unlink(missing_ok=True)
        return ClaudeReader.open_log(path)

    with mock.patch.object(scan, "open_log", prune_then_open):
        health = ask(CheckHistory())
    assert health.counts == {"damaged": 1, "empty": 1, "unreadable": 1, "vanished": 2}
    assert (health.unreadable_registry_files, health.unknown_registry_fields) == (1, ["mood"])
    assert found(ask, "kept") == ["u", "v"]


def test_while_another_process_scans_the_service_answers_with_what_there_is(instance, ask):
    store(instance, chat(1))
    with (
        contextlib.closing(Database(instance.state)) as other,
        contextlib.closing(HistoryIndex(instance.state)) as ours,
    ):
        assert other.take_turn_to_scan()
        assert ours.answer(ListProjects()).progress is not None
        other.end_turn()
        while (listing := ours.answer(ListProjects())).progress:
            ours.work()
    assert len(listing.projects) == 1


# A file, the size that it is cut to (None deletes it), its tokens, and the steps that a scan then gets.
changes = st.tuples(
    st.sampled_from("abc"), st.none() | st.integers(0, 3000), st.integers(1, 3), st.integers(0, 40)
)


@settings(max_examples=40)
@given(st.lists(changes, max_size=6))
def test_however_files_change_and_scans_are_cut_short_the_index_ends_as_a_fresh_one(instance, ask, changes):
    for name, size, tokens, pauses in changes:
        rows = [row | {"message": row["message"] | {"usage": {"output_tokens": tokens}}} for row in chat(6)]
        path = store(instance, [], name)
        path.unlink() if size is None else path.write_bytes(encode(rows)[:size])
        with (
            contextlib.closing(Database(instance.state)) as database,
            mock.patch.object(scan, "_BYTES_BETWEEN_PAUSES", 1),
        ):
            list(itertools.islice(scan.Scan(database, Sessions(instance.state)).steps(), pauses))
            database.connection.commit()

    def everything():
        usage = ask(Usage())
        return (
            found(ask, "answer"),
            usage.messages,
            usage.output_tokens,
            ask(ListProjects()),
            ask(CheckHistory()).counts,
        )

    kept_up = everything()
    index_file(instance).unlink()
    assert kept_up == everything()


@pytest.mark.parametrize("in_place", [True, False])
def test_a_secret_that_is_blotted_out_of_a_transcript_leaves_the_index(instance, ask, in_place):
    path = store(instance, [user("key", None, "hunter2"), *chat(100)])
    os.utime(path, (1, 1))
    assert found(ask, "hunter2") == ["key"]
    target = path if in_place else path.with_suffix(".new")
    target.write_bytes(path.read_bytes().replace(b"hunter2", b"blotted") + b"\n" * (not in_place))
    target.replace(path)
    assert (found(ask, "hunter2"), found(ask, "blotted")) == ([], ["key"])


def test_of_two_copies_of_a_session_the_latest_is_listed_searched_and_replayed(instance, ask):
    copies = [store(instance, chat(turns), folder=f"copy-{turns}") for turns in (1, 2)]
    for turns, latest in ((2, copies[1]), (1, copies[0])):
        os.utime(latest, (time.time() + 10 - turns,) * 2)
        assert (ask(ListSessions("/work")).total, len(found(ask, "question"))) == (1, turns)
        assert (find_transcript(latest.stem), ask(Usage()).messages) == (latest, 2)


@pytest.mark.parametrize("depth", [500, 900, 960, 990, 100_000])
def test_a_row_nested_beyond_reason_does_not_stop_the_scan(instance, ask, depth):
    deep = encode([assistant("c", None, call("t", deep="here"))]).replace(
        b'"here"', b"[" * depth + b"]" * depth
    )
    store(instance, [deep.strip(), user("u", "c", "kept")])
    assert found(ask, "kept") == ["u"]


def test_on_a_full_disk_the_answer_is_still_given_and_no_draft_is_left(instance):
    store(instance, chat(1))
    disk = instance.small_disk(instance.state)
    with disk.full():
        assert [match["item"] for match in instance.json("search", "question")] == ["u0"]
        assert [file.suffix for file in instance.state.iterdir()] == [".lock"]


def test_a_disk_that_fills_up_is_named_and_the_scan_goes_on_once_there_is_room(instance):
    store(instance, chat(1), "early")
    disk = instance.small_disk(instance.state)
    tab = instance.start().tab()

    def matches(text):
        return tab.call("search", text=text)["matches"]

    until(lambda: matches("question"))
    with disk.full():
        store(instance, chat(2), "late")
        with pytest.raises(RefusedError, match="disk is full"):
            until(lambda: matches("absent"))
    until(lambda: len(matches("question")) == 3)
