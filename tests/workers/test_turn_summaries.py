"""The summaries of turns: as a transcript gives them, and the same in a live run as in Replay."""

import pytest

from etabli.workers.drivers.claude.transcript.reader import open_transcript
from tests.support import transcripts
from tests.support.scripts import ALLOW_BASH, ENDLESS, bash, gate, script, write


def stored(tmp_path, *entries):
    """Chains the rows, one second apart."""
    rows = []
    for second, (make, id, *arguments) in enumerate(entries):
        at = f"2026-01-01T{second // 3600:02}:{second // 60 % 60:02}:{second % 60:02}Z"
        rows.append(make(id, rows[-1]["uuid"] if rows else None, *arguments) | {"timestamp": at})
    (path := tmp_path / "session.jsonl").write_bytes(transcripts.encode(rows))
    return open_transcript(path)


def said(id):
    return transcripts.assistant, id, {"type": "text", "text": id}


def called(id, tool, path, *, fails=False):
    def result(uuid, parent):
        block = {"type": "tool_result", "tool_use_id": id, "content": "ok", "is_error": fails}
        return transcripts.user(uuid, parent, [block])

    return (transcripts.assistant, f"a-{id}", transcripts.call(id, tool, file_path=path)), (result, f"r-{id}")


def steer(uuid, parent):
    return transcripts.row(
        "attachment", uuid, parent, attachment={"type": "queued_command", "prompt": "Left"}
    )


def brief(turns):
    return [(turn.id, turn.seconds, turn.files) for turn in turns]


def test_a_turn_runs_from_what_began_it_to_its_last_word_and_a_steer_does_not_end_it(tmp_path):
    notice = "<task-notification><summary>The build ended</summary></task-notification>"
    with stored(
        tmp_path,
        (transcripts.user, "first", "Go"),
        *called("one", "Edit", "/a"),
        (steer, "steer"),
        *called("two", "Write", "/b", fails=True),
        *called("three", "Read", "/c"),
        *called("four", "Write", "/a"),
        said("done"),
        (transcripts.user, "local", "<command-name>/model</command-name>"),
        (transcripts.user, "woken", notice),
        *called("five", "Write", "/d"),
        (transcripts.user, "stop", "[Request interrupted by user]"),
        (transcripts.user, "unfinished", "More"),
        *called("six", "Edit", "/e"),
    ) as transcript:
        turns = transcript.window().turns
        assert brief(turns) == [("first", 10, ("/a",)), ("woken", 3, ("/d",))]
        assert transcript.tail(None).turns == turns
        assert transcript.tail(None, {turns[0].item}).turns == turns[1:]


def test_a_turn_longer_than_a_window_is_summed_up_once_and_whole_however_it_is_reached(tmp_path):
    calls = [row for n in range(450) for row in called(f"c{n}", "Write", f"/{n % 60}")]
    with stored(tmp_path, (transcripts.user, "long", "Go"), *calls, said("done")) as transcript:
        bookmarks = {}
        window = transcript.window(None, bookmarks)
        (turn,) = window.turns
        assert (turn.id, turn.seconds, len(turn.files), turn.more_files) == ("long", 901, 50, 10)
        assert transcript.window_since("c440", {})[0].turns == transcript.tail("c449").turns == [turn]
        while window.earlier:
            window = transcript.window(window.thread[0].id, bookmarks)
            assert window.turns == []


def summed_up(tab, run, count):
    return tab.wait(run, lambda state: len(state["turns"]) == count and state["turns"][-1]["cost"])


def test_a_live_runs_turns_add_up_to_its_cost_and_are_the_same_in_replay_asleep_and_in_a_fork(service, tab):
    service.settings(ALLOW_BASH)
    run = tab.open(service.project, mode="acceptEdits")
    note = service.project / "note.txt"
    tab.send(run, script(write(note), bash(gate("go"), run_in_background=True), {"text": "Started"}))
    tab.send(run, "queued behind it")
    summed_up(tab, run, 2)
    (service.project / "go").touch()
    state = summed_up(tab, run, 3)
    turns, session = state["turns"], state["run"]["session"]
    began = {item["id"]: item.get("code", item["kind"]) for item in state["thread"]}
    assert [(began[t["id"]], t["files"]) for t in turns] == [
        ("prompt", [str(note)]),
        ("prompt", []),
        ("task", []),
    ]
    assert sum(turn["cost"] for turn in turns) == pytest.approx(state["cost"], abs=1e-5)
    assert tab.call("replay", session=session)["turns"] == turns

    tab.call("sleep", run=run)
    assert tab.call("show", run=run)["turns"] == turns
    tab.send(run, "once awake")
    assert summed_up(tab, run, 4)["turns"][3]["cost"] < turns[0]["cost"]

    fork = tab.open(service.project, resume=session, fork=True)
    tab.send(fork, "from a total that is not known")
    tab.send(fork, "in the fork")
    state = summed_up(tab, fork, 6)
    assert [turn["cost"] is None for turn in state["turns"]] == [False] * 4 + [True, False]
    assert tab.call("replay", session=state["run"]["session"])["turns"] == state["turns"]

    tab.turn(fork, "/clear")
    tab.send(fork, "afresh")
    assert summed_up(tab, fork, 7)["turns"][6]["cost"] < turns[0]["cost"]
    tab.send(fork, script(ENDLESS))
    tab.wait(fork, lambda state: state["thread"][-1].get("streaming"))
    tab.call("interrupt", run=fork)
    assert tab.wait(fork, lambda state: len(state["turns"]) == 8)["turns"][7]["seconds"] > 0
