"""Every reader of a journal, on one whose lines have been spoiled by a disk or by an editor."""

import contextlib
import json

import msgspec
import pytest

from etabli.protocol.commands import Search, Usage
from etabli.protocol.refusals import Refusal
from etabli.protocol.thread import ImageData
from etabli.workers.drivers.acp.journal.edits import own_edits
from etabli.workers.drivers.acp.journal.lines import Tokens
from etabli.workers.helpers.history.export import export
from etabli.workers.helpers.history.report import report
from etabli.workers.helpers.index.history_index import HistoryIndex
from tests.fuzz.mutating import fuzz, places_in, spoil_bytes, spoil_json
from tests.support.journals import Writing

LAST_WORDS = "Untouched walnut"


@pytest.fixture
def journal(tmp_path, monkeypatch):
    """With a line of each kind: those that may be spoiled, and those of a last turn that is left alone."""
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "claude"))
    (tmp_path / "a").write_text("oak")
    writing = Writing(tmp_path, tmp_path)
    writing.prompt("Où est le rabot ?", [ImageData("image/png", "iVBO")])
    writing.say("Under ", "the bench")
    writing.call("Bash", {"command": "ls"}, "a", seconds=2)
    writing.call("Edit", {"file_path": str(tmp_path / "a"), "old_string": "oak", "new_string": "ash"})
    writing.call("Patch", {"files": [{"path": str(tmp_path / "b"), "old": None, "new": "elm"}]})
    writing.call("TodoWrite", {"todos": [{"content": "Sand it", "status": "pending"}]}, failed=True)
    writing.end(Tokens(10, 20, 30), total_cost=0.5)
    lines = writing.path.read_bytes().splitlines()
    writing.turn("And now?", LAST_WORDS)
    return writing, lines, writing.path.read_bytes().splitlines()[len(lines) :]


def spoil(chance, journal):
    writing, lines, last_turn = journal
    donors = places_in([json.loads(line) for line in lines])

    def spoiled(line):
        if chance.random() < 0.2:
            return spoil_bytes(chance, line)
        return json.dumps(spoil_json(chance, json.loads(line), donors), separators=(",", ":")).encode()

    lines = [spoiled(line) if chance.random() < 0.3 else line for line in lines]
    lines.insert(chance.randrange(len(lines)), chance.choice(lines))
    writing.path.write_bytes(b"".join(line + b"\n" for line in [*lines, *last_turn]))
    return writing


@contextlib.contextmanager
def unless_of_a_later_version():
    try:
        yield
    except Refusal as refusal:
        if "later version" not in str(refusal):
            raise


@fuzz(300)
def test_damage_costs_no_reader_the_lines_after_it(journal, chance):
    writing = spoil(chance, journal)
    with unless_of_a_later_version():
        window = writing.read(lambda log: log.window(None, {}))
        assert window.thread[-1].text == writing.read()[-1].text == LAST_WORDS
        assert len({item.id for item in window.thread}) == len(window.thread)
        assert LAST_WORDS in "".join(export(writing.path))
        facts = writing.read(lambda log: (log.title(), log.last_activity(), list(log.images())))
        msgspec.json.encode([window, facts, report(writing.path)])
        list(own_edits(writing.path.parents[1], writing.path, 0))


@fuzz(60)
def test_damage_does_not_stop_the_index(journal, tmp_path, chance):
    spoil(chance, journal)
    for stale in tmp_path.glob("history-*"):
        stale.unlink()
    with contextlib.closing(HistoryIndex(tmp_path)) as index:
        found, usage = (index.answer_in_full(each, lambda _: None) for each in (Search("walnut"), Usage()))
    msgspec.json.encode([found, usage])
    with unless_of_a_later_version():
        # This raises for a journal that now claims a later version, which the index rightly leaves out.
        journal[0].read(lambda log: log.facts)
        assert len(found.matches) == 1
