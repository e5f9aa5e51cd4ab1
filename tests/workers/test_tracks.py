"""Subagents, in each of the places where a generation of the CLI keeps them."""

import json

import pytest

from etabli.protocol.refusals import Refusal
from etabli.workers.drivers.claude.transcript.reader import open_transcript
from etabli.workers.drivers.claude.transcript.tracks import find_track
from etabli.workers.helpers.history.export import export
from tests.support.transcripts import SESSION, assistant, call, encode, result, user


def side(name):
    return [
        user(f"{name}1", None, "Look", isSidechain=True),
        assistant(f"{name}2", f"{name}1", f"Seen by {name}", isSidechain=True),
    ]


def delegation(name, parent, inline=()):
    return [
        assistant(f"c{name}", parent, call(name, "Task", prompt="Look")),
        *inline,
        result(f"r{name}", f"c{name}", name, toolUseResult={"agentId": f"id{name}"}),
    ]


@pytest.fixture(params=["inline", "beside", "folder", "folder with meta"])
def session(request, tmp_path):
    """Two subagents that were given the same prompt."""
    rows = [user("u", None, "Go")]
    folder = tmp_path if request.param == "beside" else tmp_path / SESSION / "subagents"
    folder.mkdir(parents=True, exist_ok=True)
    for name in "ab":
        rows += delegation(name, rows[-1]["uuid"], side(name) if request.param == "inline" else ())
        if request.param != "inline":
            (folder / f"agent-id{name}.jsonl").write_bytes(encode(side(name)))
        if "meta" in request.param:
            (folder / f"agent-id{name}.meta.json").write_text(json.dumps({"toolUseId": name}))
    path = tmp_path / f"{SESSION}.jsonl"
    path.write_bytes(encode(rows))
    return path


def test_each_call_finds_its_own_track(session):
    for name in "ab":
        with open_transcript(*find_track(session, name)) as track:
            assert [item.text for item in track.window().thread] == ["Look", f"Seen by {name}"]
    with pytest.raises(Refusal, match="no stored track"):
        find_track(session, "other")


def test_an_export_quotes_each_track_under_its_call(session):
    document = "".join(export(session))
    assert document.startswith("# Go\n")
    assert document.index("**Task**") < document.index("> Seen by a") < document.rindex("**Task**")
    assert document.count("> Seen by b") == 1
