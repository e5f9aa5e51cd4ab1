"""The words are in volumes of their own, and the texts only in the transcripts. All must stay in step."""

import contextlib
import itertools
import random
import sqlite3
from unittest import mock

import pytest

from etabli.protocol.commands import CheckHistory, Search
from etabli.protocol.refusals import Refusal
from etabli.workers.helpers.index import history_index, scan, volumes
from etabli.workers.helpers.index.database import _SCHEMA, Database, _make
from etabli.workers.helpers.index.search import search
from etabli.workers.helpers.index.texts import ids_before
from etabli.workers.helpers.sessions import Sessions
from tests.support.transcripts import assistant, encode, result, store, user

TIME = "2026-03-01T12:00:00Z"
# Each word as it is written, and as it is typed.
WORDS = {"port": "port", "Portal": "portal", "in": "in", "USE": "use", "déjà": "deja"}


@pytest.fixture(autouse=True)
def _small_volumes(monkeypatch):
    monkeypatch.setattr(scan, "_BYTES_BETWEEN_PAUSES", 500)
    monkeypatch.setattr(volumes, "BATCH_CHARS", 100)
    monkeypatch.setattr(volumes, "VOLUME_BYTES", 700)


def open_database(instance):
    return contextlib.closing(Database(instance.state))


def found(database, text, *, seconds=60):
    items, before = [], None
    while True:
        matches, before = search(database, Search(text, before=before, limit=7), seconds)
        items += [match.item for match in matches]
        if before is None:
            return items


def indexed_words(instance):
    (file,) = instance.state.glob("history-*.words")
    with contextlib.closing(sqlite3.connect(file)) as sql:
        words = set()
        for (first,) in sql.execute("SELECT first FROM volumes").fetchall():
            sql.execute(f"CREATE VIRTUAL TABLE temp.in_{first} USING fts5vocab(main, words_{first}, row)")
            words |= {word for (word,) in sql.execute(f"SELECT term FROM in_{first}")}
        return words


def holds(words, phrase):
    """The naive search. The last word of a phrase can be only the start of one, from three letters on."""
    *whole, last = phrase
    typed = [WORDS[word] for word in words]
    return any(
        typed[end - len(whole) : end] == whole and (word.startswith(last) if len(last) > 2 else word == last)
        for end, word in enumerate(typed)
    )


@pytest.mark.parametrize("seed", range(4))
def test_however_files_change_and_scans_are_cut_short_a_search_finds_what_a_naive_one_does(
    instance, ask, seed
):
    chance, numbers, sessions = random.Random(seed), itertools.count(), {}
    for _ in range(14):
        name = chance.choice("abcd")
        texts = sessions[name] = sessions.get(name, {}) if chance.random() < 0.6 else {}
        path = store(instance, [], name) if not texts else instance.claude / f"projects/stored/{name}.jsonl"
        added = {f"id{next(numbers)}": chance.choices([*WORDS], k=4) for _ in range(chance.randint(0, 20))}
        texts |= added
        with path.open("ab") as file:
            for id, words in added.items():
                # A row with no time of its own is copied into the index.
                text, time = f"{id}\0 {' '.join(words)}", chance.choice([TIME, None])
                file.write(encode([user(id, None, text, timestamp=time)]))
        if not texts:
            path.unlink()
        with open_database(instance) as database:
            list(
                itertools.islice(scan.Scan(database, Sessions(instance.state)).steps(), chance.randint(0, 30))
            )
            if chance.random() < 0.5:
                list(database.volumes.finish())
            if chance.random() < 0.5:
                database.connection.commit()

    assert ask(CheckHistory()).progress is None
    kept = {id: words for texts in sessions.values() for id, words in texts.items()}
    assert {word for word in indexed_words(instance) if word.startswith("id")} == set(kept)
    with open_database(instance) as database:
        for _ in range(15):
            lengths = chance.choices([1, 2], k=chance.randint(1, 2))
            phrases = [chance.choices([*WORDS.values(), "por"], k=length) for length in lengths]
            query = " ".join(f'"{" ".join(phrase)}"' for phrase in phrases)
            expected = [id for id, words in kept.items() if all(holds(words, each) for each in phrases)]
            assert sorted(items := found(database, query)) == sorted(expected), query
            assert found(database, query, seconds=0) == items


def test_a_text_that_cannot_be_read_as_its_words_catch_up_is_found_after_the_next_scan(instance, ask):
    store(instance, [user("u", None, "walnut", timestamp=TIME)])

    def scan_and_search(database):
        list(scan.Scan(database, Sessions(instance.state)).steps())
        database.connection.commit()
        return found(database, "walnut")

    with open_database(instance) as database, mock.patch.object(volumes.Batch, "write", return_value=[]):
        assert scan_and_search(database) == []
    failing = mock.patch("etabli.workers.helpers.index.texts.open_log", side_effect=OSError)
    with open_database(instance) as database, failing:
        scan_and_search(database)
    assert [match.item for match in ask(Search("walnut")).matches] == ["u"]


def test_the_index_has_no_copy_of_a_text_that_it_can_read_again(instance, ask):
    store(
        instance,
        [user("u", None, "Trees?"), b"", assistant("a", "u", "The oak, then the elm.", timestamp=TIME)],
    )
    assert [match.excerpt for match in ask(Search('"then the elm"')).matches] == ["The oak, then the elm."]
    assert not any(b"oak, then" in file.read_bytes() for file in instance.state.glob("history-*"))


@pytest.mark.parametrize("left", [None, b"", b'{"type":"user"}\n' * 50, b"\xff" * 900])
def test_a_file_that_has_changed_since_the_scan_gives_no_match_and_hides_none(instance, ask, left):
    store(instance, [user("kept", None, "oak", timestamp=TIME)], "kept")
    path = store(instance, [user(f"u{n}", None, "oak", timestamp=TIME) for n in range(3)], "changed")
    assert len(ask(Search("oak")).matches) == 4
    path.unlink() if left is None else path.write_bytes(left)
    with open_database(instance) as database:
        assert found(database, "oak") == ["kept"]


def test_texts_that_depend_on_more_than_their_own_line_are_found_as_they_were_read(instance, ask):
    saved = instance.folder(".claude/projects/stored/one/tool-results") / "output.txt"
    saved.write_text("oak in the file")
    repeated = {"message": "msg_of_a_gateway_0001", "apiBlockIndex": 0, "timestamp": TIME}
    rows = [
        assistant("first", None, "oak", requestId="1", **repeated),
        assistant("second", "first", "oak", requestId="2", **repeated),
        result("r", "second", "call", f"<persisted-output>\nOutput saved to: {saved}\n", timestamp=TIME),
    ]
    store(instance, rows, "one")
    matches = ask(Search("oak")).matches
    assert [match.item for match in matches] == ["call", "second", "msg_of_a_gateway_0001:0"]
    saved.unlink()
    assert ask(Search("oak")).matches == matches


def test_an_error_of_the_writing_thread_is_told_and_the_next_scan_makes_up_for_it(instance, ask):
    store(instance, [user("u", None, "oak", timestamp=TIME)])
    full = sqlite3.OperationalError("database or disk is full")
    full.sqlite_errorcode = sqlite3.SQLITE_FULL
    with (
        mock.patch.object(volumes, "_add", side_effect=full),
        pytest.raises(Refusal, match="is full"),
    ):
        ask(Search("oak"))
    assert [match.item for match in ask(Search("oak")).matches] == ["u"]


def test_a_command_whose_main_file_was_replaced_while_it_waited_spares_the_words(instance, ask, monkeypatch):
    """Two processes that make the index at the same moment can leave one of them with such a file."""
    store(instance, [user("u", None, "oak", timestamp=TIME)])
    monkeypatch.setattr(history_index, "time", mock.Mock(wraps=history_index.time, sleep=mock.Mock()))
    with open_database(instance) as other:
        assert other.take_turn_to_scan()

        def replace_and_scan(progress):
            other.end_turn()
            _make(other.path, _SCHEMA)
            ask(CheckHistory())

        with contextlib.closing(history_index.HistoryIndex(instance.state)) as waiting:
            assert len(waiting.answer_in_full(Search("oak"), replace_and_scan).matches) == 1
    assert len(ask(Search("oak")).matches) == 1


def test_a_removal_that_is_cut_short_goes_on_from_the_volume_that_it_had_reached(instance, ask):
    path = store(instance, [user(f"u{n}", None, "oak " * 200, timestamp=TIME) for n in range(3)])
    ask(CheckHistory())
    path.unlink()
    for _ in range(2):
        with open_database(instance) as database:
            empty = mock.Mock(wraps=database.volumes.empty, side_effect=[mock.DEFAULT, InterruptedError])
            with mock.patch.object(database.volumes, "empty", empty), pytest.raises(InterruptedError):
                list(scan.Scan(database, Sessions(instance.state)).steps())
    with open_database(instance) as database:
        assert list(ids_before(database.connection, 99)) == [1]
    ask(CheckHistory())
    assert indexed_words(instance) == set()
