"""Whatever an agent does wrong gets a clear message on its own run, and leaves no process."""

import json

import psutil
import pytest

from etabli.protocol import commands
from etabli.protocol.limits import AGENT_REQUESTS, AGENT_START_SECONDS, MIB, STOP_SECONDS
from etabli.workers.drivers.acp import peer
from etabli.workers.drivers.acp.profiles.profile import Profile
from tests.support import fake_agent
from tests.support.fake_agent import SESSION, call, do, say, update
from tests.support.tab import texts, tools
from tests.support.waiting import until

UNREAD_REQUEST = ("unknown_message", "session/request_permission")
SIGN_IN = {"error": {"code": -32000, "message": "Authentication required"}}


def is_gone(run):
    return not psutil.pid_exists(run.state.run.cli_pid)


@pytest.mark.parametrize(
    ("agent", "cause"),
    [
        ({"answers": {"session/new": SIGN_IN}}, "Fake is not signed in. It says: Set FAKE_KEY"),
        (
            {"answers": {"initialize": {"protocolVersion": 2}}},
            "Fake speaks version 2 of the Agent Client Protocol",
        ),
        (
            {"answers": {"session/new": {"sessionId": 3}}},
            "Fake refused to start: its answer to session/new is unreadable",
        ),
        ({"choices": {"model": "huge", "next_model": "huge"}}, "Fake refused to start: it has no model huge"),
        ({"command": ["/nowhere/agent"]}, "Fake could not be started: /nowhere/agent: No such file"),
        (
            {"command": ["sh", "-c", "echo 'usage: agent --acp'; exit 2"]},
            "Fake exited with code 2. It printed something that is not JSON-RPC: usage: agent --acp",
        ),
    ],
)
async def test_an_agent_that_cannot_start_says_why_and_the_message_is_kept(fake, agent, cause):
    async with fake(**agent) as run:
        await run.send("hello")
        ending = await run.ended()
        assert (ending.reason, ending.cause[: len(cause)]) == ("cli_not_started", cause)
        assert ([each.text for each in run.state.queue], run.state.thread) == (["hello"], [])
        assert run.state.run.cli_pid is None or is_gone(run)


@pytest.mark.parametrize("failures", [2, 3])
async def test_a_start_is_tried_again_as_often_as_the_profile_says(fake, tmp_path, monkeypatch, failures):
    monkeypatch.setattr(Profile, "start_retries", 2)
    starts = tmp_path / "starts"
    program = f'echo >> {starts}; [ $(wc -l < {starts}) -gt {failures} ] && exec "$@"; exit 1'
    async with fake(command=["sh", "-c", program, "sh", *fake_agent.command()]) as run:
        prompt = await run.send("hello")
        if failures == 2:
            assert await run.finish(prompt) == "done"
        else:
            assert (await run.ended()).cause == "Fake exited with code 1"
        assert starts.read_text() == "\n" * 3


async def test_an_agent_that_waits_for_a_keyboard_is_quoted_and_ended(fake, mock_clock):
    async with fake(banner="\x1b[1mPress a key\x1b[0m", answers={"initialize": None}) as run:
        await run.send("hello")
        alert = await run.until(lambda: run.state.alert)
        assert (alert.code, alert.subject) == ("not_json", "Press a key")
        mock_clock.jump(AGENT_START_SECONDS)
        cause = (await run.ended()).cause
        assert cause.startswith("Fake did not answer within 90 seconds")
        assert (cause.endswith("Press a key"), is_gone(run)) == (True, True)


def chunk_line(text):
    params = {"sessionId": SESSION} | say("TEXT")
    return json.dumps({"method": "session/update", "params": params}).replace("TEXT", text)


@pytest.mark.parametrize(
    ("step", "alert"),
    [
        ({"print": "Loading plugins...\r\n"}, ("not_json", "Loading plugins...")),
        ({"print": '{"level": "info"}\n'}, ("not_json", '{"level": "info"}')),
        ({"print": "[" * 50_000 + "\n"}, ("not_json", "[" * 200)),
        (update("weather_update", sky="clear"), ("unknown_message", "weather_update")),
        (
            update("agent_message_chunk", content={"type": "smell"}),
            ("unknown_message", "agent_message_chunk"),
        ),
        (update("tool_call", title="No id"), ("unknown_message", "tool_call")),
        ({"send": {"method": "session/update", "params": []}}, ("unknown_message", "session/update")),
        (
            {"send": {"id": 9, "method": "session/request_permission"}},
            UNREAD_REQUEST,
        ),
        ({"ask": [call("1", "ls", rawInput=json.loads("[" * 300 + "]" * 300))]}, UNREAD_REQUEST),
        (update("usage_update", used=10**30, size=1), ("unknown_message", "usage_update")),
        ({"send": {"method": "_vendor/news"}}, None),
        ({"send": {"id": 999, "result": {}}}, None),
        (update("tool_call_update", toolCallId="never-announced", status="completed"), None),
        (say("Another session's") | {"sessionId": "other"}, None),
    ],
    ids=lambda value: str(value)[:40],
)
async def test_what_is_not_understood_costs_only_itself(fake, step, alert):
    async with fake() as run:
        assert await run.turn(do(say("Before"), step, say(", after"))) == "done"
        assert run.shown("text") == [("Before, after",)]
        assert (run.state.alert and (run.state.alert.code, run.state.alert.subject)) == alert


async def test_odd_bytes_and_odd_fields_lose_no_text(fake):
    lines = [
        "\xef\xbb\xbf" + chunk_line("a") + "\r\n",
        chunk_line("\\ud83d") + "\n",
        chunk_line("\xff") + "\n",
    ]
    odd = {
        "toolCallId": "1",
        "title": 3,
        "kind": [],
        "content": 1,
        "locations": {},
        "status": {},
        "_meta": "x",
    }
    async with fake() as run:
        steps = [{"print": each} for each in (lines[0][:20], lines[0][20:], *lines[1:])]
        await run.turn(do(*steps, say("z", messageId=5), update("tool_call", **odd)))
        assert (run.shown("kind", "text")[0], len(run.shown())) == (("text", "a\ufffd\ufffdz"), 2)


@pytest.mark.parametrize("method", ["fs/read_text_file", "fs/write_text_file", "terminal/create"])
async def test_a_method_that_was_not_offered_is_refused(fake, tmp_path, method):
    params = {"sessionId": SESSION, "path": str(tmp_path / "a"), "content": "x", "command": "true"}
    async with fake() as run:
        await run.turn(do({"request": method, "params": params}))
        assert (json.loads(run.state.thread[-1].text)["code"], (tmp_path / "a").exists()) == (-32601, False)
        assert run.params("initialize")[0]["clientCapabilities"].keys() == {"session"}


async def test_requests_past_the_bound_are_refused(fake):
    async with fake() as run:
        await run.send(do({"ask": [call(str(each), "ls") for each in range(AGENT_REQUESTS + 1)]}))
        await run.until(lambda: len(run.state.requests) == AGENT_REQUESTS and "error" in run.heard[-1])


async def test_an_endless_line_ends_the_run(fake, mock_clock, monkeypatch):
    monkeypatch.setattr(peer, "AGENT_LINE_BYTES", 2 * MIB)
    async with fake() as run:
        await run.turn("hello")
        mock_clock.rate = 1
        await run.send(do({"endless": True}))
        assert ((await run.ended()).cause, is_gone(run)) == ("Fake sent a line of more than 2 MiB", True)


async def test_an_agent_that_never_answers_a_cancel_is_ended(fake, mock_clock):
    async with fake() as run:
        await run.send(do(update("tool_call", **call("1", "make", status="in_progress")), {"cancels": 1000}))
        await run.until(lambda: run.state.tools_in_flight)
        await run.call(commands.Interrupt)
        assert await run.after(mock_clock, 20, lambda: run.live.end) >= 10
        assert (
            await run.ended()
        ).cause == "Fake did not stop within 10 seconds of an interrupt, so it was ended"
        assert (run.shown("stopped"), is_gone(run)) == ([("interrupted",)], True)


async def test_a_stop_ends_a_stubborn_agent_at_five_seconds(fake, mock_clock):
    async with fake(stubborn=True) as run:
        await run.send(do(say("Half"), {"cancels": 1000}))
        await run.until(lambda: len(run.state.thread) == 2)
        run.run.stop("stopped")
        await run.until(lambda: run.params("session/cancel"))
        mock_clock.jump(STOP_SECONDS)
        assert ((await run.ended()).step, is_gone(run)) == ("kill", True)
        assert run.shown("text", "streaming") == [("Half", False), ("Interrupted", None)]


async def test_an_agent_that_hangs_is_told_from_one_that_is_busy(fake, mock_clock):
    async with fake() as run:
        prompt = await run.send(do({"cancels": 1}))
        await run.until(lambda: run.params("session/prompt"))
        agent = psutil.Process(run.state.run.cli_pid)
        agent.suspend()
        try:
            await run.after(mock_clock, 100, lambda: run.state.run.trouble == "cli_hung")
        finally:
            agent.resume()
        mock_clock.rate = 10
        await run.until(lambda: not run.state.run.trouble)
        mock_clock.rate = 0
        await run.call(commands.Interrupt)
        assert await run.finish(prompt) == "interrupted"


@pytest.mark.new_service
def test_a_death_in_mid_call_fails_only_its_own_run_and_leaves_nothing(instance):
    fake_agent.configure(instance, "fake")
    service = instance.start()
    tab = service.tab()
    run, other = (tab.open(service.project, agent="fake") for _ in range(2))
    tab.turn(other, "hello")
    # Its child holds its output open, in a process session of its own.
    working = update("tool_call", **call("1", "make", status="in_progress"))
    tab.send(run, do({"start": ["sleep", "600"]}, {"ask": [call("0", "ls")]}, working, {"exit": 3}))
    tab.request(run)
    tab.send(run, "queued")
    tab.answer(run)
    state = tab.wait(run, lambda state: state["run"]["ending"])
    ending = state["run"]["ending"]
    assert (ending["reason"], ending["cause"]) == ("cli_died", "fake exited with code 3")
    assert "The fake agent gives up" in ending["output"]
    assert ([each["stopped"] for each in tools(state)], state["queue"][0]["text"]) == (
        [None, "interrupted"],
        "queued",
    )
    until(lambda: not service.processes(run))
    assert texts(tab.turn(other, "again"))[-1] == "echo: again"
