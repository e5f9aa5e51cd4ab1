"""When a turn ends, on the virtual clock: the real CLI cannot be made to store its transcript late."""

import json

import pytest
import trio

from etabli.protocol.run import Run
from etabli.protocol.state import Queued, RunState
from etabli.workers.drivers.claude.live.background import Timeouts
from etabli.workers.drivers.claude.live.following import TranscriptFollower
from etabli.workers.drivers.claude.terminal.status import RegistryStatus
from etabli.workers.drivers.claude.terminal.translator import TerminalTranslator
from etabli.workers.drivers.claude.terminal.watcher import CliWatcher
from etabli.workers.run.live_state import LiveState
from tests.support.transcripts import SESSION, assistant, call, result, store, user

ROWS = [
    user("u", None, "Go"),
    assistant("c", "u", call("t")),
    result("r", "c", "t"),
    assistant("a", "r", "Done"),
]


class Played:
    def __init__(self, instance, clock):
        self._instance, self._clock = instance, clock
        self.state = RunState(run=Run(run="r", cwd="/", opened_at=0, session=SESSION))
        live, translator = (
            LiveState(self.state, trio.current_time),
            TerminalTranslator(self.state, Timeouts(60, 600)),
        )
        self.watch = CliWatcher(live, translator, RegistryStatus(), TranscriptFollower(live, translator))

    async def look(self, after, status, rows):
        self._clock.jump(after)
        (self._instance.folder(".claude/sessions") / "0.json").write_text(json.dumps({"status": status}))
        store(self._instance, ROWS[:rows])
        await self.watch.look()
        return "working" if self.state.turn else "over"


@pytest.fixture
async def played(instance, mock_clock, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(instance.claude))
    played = Played(instance, mock_clock)
    played.watch.prompt_entered(Queued("p", "Go", 0))
    return played


@pytest.mark.parametrize("stored", range(len(ROWS)))
async def test_a_turn_waits_for_an_answer_that_is_stored_late(mock_clock, played, stored):
    looks = [(0, "busy", stored), (0.1, "idle", stored), (2, "idle", stored), (0.1, "idle", 4)]
    assert [await played.look(*each) for each in looks] == ["working"] * 4
    assert await played.look(0.4, "idle", 4) == "over"
    assert played.state.thread[-1].text == "Done"


async def test_with_no_answer_it_ends_three_seconds_after_the_cli_is_first_seen_idle(mock_clock, played):
    looks = [(0, "busy", 1), (60, "idle", 1), (2.9, "idle", 1), (0.2, "idle", 1)]
    assert [await played.look(*each) for each in looks] == ["working", "working", "working", "over"]
