"""The ACP driver, told what the real agents have said, spoiled. A bad message may cost only itself."""

import json
from unittest import mock

import msgspec
import pytest

from etabli.protocol import commands
from etabli.protocol.private.run_folder import journal_file
from etabli.protocol.state import RunState
from etabli.workers.drivers.acp import driver
from etabli.workers.drivers.acp.journal.log import JournalLog
from etabli.workers.drivers.acp.profiles.catalogue import profile_for
from etabli.workers.drivers.acp.profiles.profile import Profile
from etabli.workers.helpers.history.export import export
from tests.acp.conftest import fake  # noqa: F401
from tests.fuzz.mutating import SAMPLES, fuzz, places_in, spoil_bytes, spoil_json
from tests.fuzz.record import HOME
from tests.support.agents import COMMANDS
from tests.support.fake_agent import SESSION, do, update

# The kinds of update that a plain turn does not bring.
RARE = [
    update("notice", title="Slow", description="The model is busy"),
    update("compaction_update", compactionId="c", status="failed", error="Too long"),
    update("current_mode_update", currentModeId="plan"),
    update("config_option_update", configOptions=[{"id": "model", "currentValue": "a", "options": []}]),
    update("available_commands_update", availableCommands=[{"name": "tidy", "input": {"hint": "what"}}]),
    update("agent_message_chunk", content={"type": "image", "data": "iVBO", "mimeType": "image/png"}),
    update("usage_update", used=1, size=2, cost={"amount": 0.5, "currency": "USD"}),
]
LAST_WORDS = "That is all"


def recorded(agent, home):
    lines = (SAMPLES / f"{agent}.jsonl").read_text().replace(HOME, str(home)).splitlines()
    messages = [*map(json.loads, lines), *({"method": "session/update", "params": each} for each in RARE)]
    return [each | {"params": each["params"] | {"sessionId": SESSION}} for each in messages]


def reading_as(agent):
    """The agent's own way to read calls, on the fake agent's plain start."""
    plain = {name: getattr(Profile, name) for name in ("start", "settings", "caveats", "powers")}
    return type("Reading", (type(profile_for(agent)),), plain)()


def spoiled_lines(chance, messages, donors):
    for number, message in enumerate(messages):
        params = message["params"]
        if chance.random() < 0.5:
            params = spoil_json(chance, params, donors)
        # An id of its own, by which its answer is found.
        own_id = {"id": f"asked {number}"} if "id" in message else {}
        line = json.dumps(message | own_id | {"params": params}).encode()
        yield spoil_bytes(chance, line) if chance.random() < 0.05 and not own_id else line


def kinds_chosen(lines, heard):
    asked = {
        each["id"]: each["params"] for line in lines if b'"asked ' in line for each in [json.loads(line)]
    }
    for answer in heard:
        if chosen := answer.get("result", {}).get("outcome", {}).get("optionId"):
            options = (each for each in asked[answer["id"]]["options"] if isinstance(each, dict))
            yield from (each["kind"] for each in options if each.get("optionId") == chosen)


@pytest.mark.parametrize("agent", COMMANDS)
@fuzz(5)
async def test_the_run_lives_on_allows_nothing_and_stores_what_it_shows(fake, tmp_path, agent, chance):  # noqa: F811
    messages = recorded(agent, tmp_path)
    donors = places_in([each["params"] for name in COMMANDS for each in recorded(name, tmp_path)])
    lines = list(spoiled_lines(chance, messages * 4, donors))
    printed = {"print": b"".join(line + b"\n" for line in lines).decode("latin-1")}
    with mock.patch.object(driver, "_profile", return_value=reading_as(agent)):
        async with fake() as run:
            prompt = await run.send(do(printed, update("notice", title=LAST_WORDS), {"cancels": 1}))
            await run.until(lambda: run.state.alert and run.state.alert.subject == LAST_WORDS)
            msgspec.json.decode(msgspec.json.encode(run.state), type=RunState)
            for request in list(run.state.requests):
                await run.call(commands.Answer, request.id, "deny")
            await run.call(commands.Interrupt)
            await run.finish(prompt)
            assert await run.turn("Still there?") == "done"
            assert {*kinds_chosen(lines, run.heard)} <= {"reject_once", "reject_always"}
    journal = journal_file(tmp_path, run.state.run.session)
    with JournalLog.open(journal) as log:
        assert log.whole().skipped_lines == 0
        stored = log.window(None, {}).thread
    assert stored[-len(run.state.thread) :] == run.state.thread[-len(stored) :]
    assert "Still there?" in "".join(export(journal))
