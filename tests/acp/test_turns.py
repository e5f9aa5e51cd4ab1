"""What a well-behaved agent says and asks, as the run shows it."""

import base64

import pytest

from etabli.protocol import commands
from etabli.protocol.private.run_folder import OWNER_VARIABLE
from etabli.protocol.state import Context
from etabli.workers.drivers.acp import driver
from etabli.workers.drivers.acp.journal.lines import Tokens
from etabli.workers.drivers.acp.profiles.codex import Codex
from etabli.workers.drivers.acp.profiles.profile import Profile
from etabli.workers.drivers.acp.schema import Usage
from etabli.workers.drivers.acp.updates import tokens_of
from tests.acp.hosting import PICTURE
from tests.support.fake_agent import call, do, say, update

PICTURE_BLOCK = {"type": "image", "data": base64.b64encode(PICTURE.data).decode(), "mimeType": "image/png"}


def usage(dollars, currency="USD"):
    return update("usage_update", used=10, size=100, cost={"amount": dollars, "currency": currency})


async def test_chunks_join_until_their_message_or_their_kind_changes(fake):
    async with fake() as run:
        thought = update("agent_thought_chunk", content={"type": "text", "text": "hm"})
        steps = [thought, say("One", messageId="a"), say(" é", messageId="a"), say("\n", messageId="b")]
        steps += [say("Two", messageId="b"), update("tool_call", **call("1", "ls", status="completed"))]
        steps += [say("Three", messageId="b"), update("agent_message_chunk", content=PICTURE_BLOCK)]
        assert await run.turn(do(*steps)) == "done"
        assert run.shown("kind", "text", "streaming") == [
            ("thinking", "hm", False),
            ("text", "One é", False),
            ("text", "Two", False),
            ("tool", "ls", None),
            ("text", "Three", False),
            ("notice", "Images", None),
        ]
        assert run.state.thread[-1].images[0].bytes == len(PICTURE.data)


async def test_two_requests_at_once_each_get_their_own_answer(fake):
    async with fake() as run:
        prompt = await run.send(do({"ask": [call("1", "first"), call("2", "second")]}))
        await run.until(lambda: len(run.state.requests) == 2)
        second = [each.input["command"] for each in run.state.requests].index("second")
        await run.answer("deny", second)
        await run.answer("allow")
        assert await run.finish(prompt) == "done"
        assert run.shown("text", "result", "stopped") == [("first", "yes", None), ("second", "no", "denied")]


def edit(*diffs, **fields):
    content = [{"type": "diff", "path": path, "oldText": old, "newText": new} for path, old, new in diffs]
    return {"toolCallId": "1", "title": "Edit", "kind": "edit", "content": content, **fields}


async def test_a_card_shows_the_files_that_an_edit_would_overwrite_or_reach_by_a_link(fake, tmp_path):
    (tmp_path / "notes").write_text("mine")
    (tmp_path / "picture").write_bytes(b"\xff")
    (tmp_path / "link").symlink_to("notes")
    write = edit(("notes", None, "x"), rawInput={"command": "create"})
    patch = edit(("new", None, "x"), ("notes", None, "x"), ("picture", None, "x"), ("link", "mine", "x"))
    async with fake() as run:
        await run.send(do({"ask": [write]}, {"ask": [patch]}))
        (card,) = await run.until(lambda: run.state.requests)
        assert (card.tool, card.target, card.replaces) == ("Write", "file_path", "mine")
        await run.answer("deny")
        (card,) = await run.until(lambda: run.state.requests)
        lost = [(each["path"], each["old"]) for each in card.input["files"] if each["new"] is None]
        assert lost == [("notes", "mine"), ("picture", None)]
        assert (card.overwrites, card.leads_to) == (True, str(tmp_path / "notes"))


async def test_an_edit_that_is_asked_for_after_its_turn_gets_a_card_even_in_edits(
    fake, tmp_path_factory, monkeypatch
):
    monkeypatch.setenv(OWNER_VARIABLE, str(tmp_path_factory.mktemp("state")))
    step = {"ask": [edit(("a", None, "x"))]}
    async with fake() as run:
        await run.call(commands.SetMode, "acceptEdits")
        await run.turn(do(step, {"later": step}))
        (card,) = await run.until(lambda: run.state.requests)
        assert (card.tool, run.shown("result")) == ("Write", [("yes",), (None,)])


async def test_an_id_that_the_agent_uses_again_is_a_new_call(fake):
    async with fake() as run:
        for command in ("first", "second"):
            prompt = await run.send(
                do(
                    {"ask": [call("1", command)]},
                    update("tool_call_update", toolCallId="1", status="in_progress"),
                )
            )
            await run.answer("allow")
            await run.finish(prompt)
        calls = [each for each in run.state.thread if hasattr(each, "tool")]
        assert [(each.text, each.result) for each in calls] == [("first", "yes"), ("second", "yes")]
        assert [each.item for each in run.state.decisions] == [each.id for each in calls]


async def test_a_request_that_nobody_answers_is_refused(fake, mock_clock):
    async with fake() as run:
        prompt = await run.send(do({"ask": [call("1", "ls")]}))
        await run.until(lambda: run.state.requests)
        mock_clock.jump(600)
        await run.finish(prompt)
        assert (run.shown("result"), run.state.run.outcome) == ([("no",)], "expired")


async def test_an_interrupt_cancels_the_open_request_and_any_that_follows(fake):
    async with fake() as run:
        prompt = await run.send(do({"ask": [call("1", "first")]}, {"ask": [call("2", "second")]}))
        await run.until(lambda: run.state.requests)
        await run.call(commands.Interrupt)
        assert await run.finish(prompt) == "interrupted"
        assert run.shown("result", "stopped") == [*[("cancelled", "interrupted")] * 2, (None, None)]
        assert [each.get("method") for each in run.heard[-3:]] == ["session/cancel", None, None]
        assert (run.state.requests, run.state.decisions) == ([], [])


async def test_a_cancel_that_the_agent_missed_is_sent_again(fake, mock_clock):
    async with fake() as run:
        prompt = await run.send(do({"cancels": 2}))
        await run.call(commands.Interrupt, prompt)
        await run.until(lambda: run.params("session/cancel"))
        mock_clock.jump(1)
        assert await run.finish(prompt) == "interrupted"
        mock_clock.jump(60)
        assert await run.turn("next") == "done"


async def test_a_request_goes_when_the_agent_takes_it_back_or_ends_its_turn(fake):
    def ask(id):
        params = {"sessionId": "other", "toolCall": call(id, id), "options": []}
        return {"send": {"id": id, "method": "session/request_permission", "params": params}}

    async with fake() as run:
        await run.turn(
            do(ask("a"), {"send": {"method": "$/cancel_request", "params": {"requestId": "a"}}}, ask("b"))
        )
        await run.until(lambda: len(run.heard) == 5)
        answers = {each["id"]: each.get("result") or each["error"]["code"] for each in run.heard[-2:]}
        assert answers == {"a": -32800, "b": {"outcome": {"outcome": "cancelled"}}}
        assert (run.state.requests, run.shown("stopped")) == ([], [("interrupted",)] * 2)


async def test_plans_titles_commands_and_usage_reach_the_run(fake):
    entries = [{"content": "Saw", "status": "completed"}, "junk", {"content": "Glue", "status": "pending"}]
    async with fake() as run:
        await run.turn(do(*[update("plan", entries=entries)] * 2, usage(0), usage(3, "credits")))
        assert [(each.subject, each.status) for each in run.state.tasks] == [
            ("Saw", "completed"),
            ("Glue", "pending"),
        ]
        assert run.shown("tool", "input") == [("TodoWrite", {"todos": entries[::2]})]
        assert (run.state.context, run.state.cost) == (Context(10, 100), None)
        await run.turn(do(update("session_info_update", title="A bench"), usage(0.5), usage(0.75)))
        assert (run.state.run.title, run.state.cost, run.state.run.spent) == ("A bench", 0.75, 0.75)
        assert [each.name for each in await run.call(commands.ListCommands)] == ["tidy"]
        await run.turn("/tidy up")
        await run.turn("/etc/hosts is wrong")
        assert [type(each).__name__ for each in run.state.thread[-4::2]] == ["Command", "Prompt"]
        sent = [each["prompt"][0]["text"] for each in run.params("session/prompt")[-2:]]
        assert sent == ["/tidy up", "\N{WORD JOINER}/etc/hosts is wrong"]


@pytest.mark.parametrize(
    ("end", "outcome", "code", "words"),
    [
        ({"stopReason": "end_turn"}, "done", "info", "no answer"),
        ({"stopReason": "max_tokens"}, "error", "api_error", "limit of tokens"),
        ({"stopReason": "refusal"}, "error", "api_error", "refused"),
        ({"stopReason": 7}, "error", "api_error", "its answer to session/prompt is unreadable"),
        ({"error": {"code": -32000, "message": "Sign in"}}, "error", "no_credentials", "Sign in"),
        (
            {"error": {"code": 1, "message": "Oops", "data": {"details": "why"}}},
            "error",
            "api_error",
            "Oops: why",
        ),
        ({"error": {"code": 1, "message": "You have hit your usage limit"}}, "limited", "api_error", "limit"),
    ],
)
async def test_a_turn_that_ends_early_says_why_and_the_run_goes_on(fake, end, outcome, code, words):
    async with fake() as run:
        await run.turn(do({"end": end}))
        notice = run.state.thread[-1]
        assert (run.state.run.outcome, notice.code, words in notice.text) == (outcome, code, True)
        assert await run.turn("next") == "done"


async def test_a_failure_that_codex_tells_as_prose_fails_the_turn(fake, monkeypatch):
    class Telling(Profile):
        has_failed, retry_cause = Codex.has_failed, Codex.retry_cause

    def told(**fields):
        return update("session_info_update", _meta={"codex": fields})

    monkeypatch.setattr(driver, "_profile", lambda _: Telling())
    async with fake() as run:
        retry = told(error={"willRetry": True, "message": "Busy"})
        prompt = await run.send(do(retry, {"cancels": 1}))
        await run.until(lambda: run.state.turn and run.state.turn.phase == "retrying")
        await run.call(commands.Interrupt)
        await run.finish(prompt)
        assert await run.turn(do(told(threadStatus={"type": "systemError"}), say("It broke"))) == "error"
        assert run.shown("code", "text") == [("api_error", "It broke")]


async def test_images_reach_an_agent_that_takes_them_and_no_other(fake):
    async with fake() as run:
        await run.turn("look", (PICTURE,))
        assert run.params("session/prompt")[0]["prompt"][1] == PICTURE_BLOCK
    async with fake(answers={"initialize": {"agentCapabilities": {}}}) as run:
        assert await run.turn("look", (PICTURE,)) == "error"
        assert run.state.last_turn.blocked == "The agent cannot take images."
        assert ("images" in run.state.run.capabilities, run.params("session/prompt")) == (False, [])


@pytest.mark.parametrize(
    ("able", "answers", "tried", "remembers"),
    [
        ({"loadSession": True, "sessionCapabilities": {"resume": {}}}, {}, ["session/resume"], True),
        ({"loadSession": True}, {}, ["session/load"], True),
        ({}, {}, ["session/new"], False),
        (
            {"loadSession": True},
            {"session/load": {"error": {"code": -32002, "message": "Gone"}}},
            ["session/load", "session/new"],
            False,
        ),
    ],
)
async def test_a_thread_goes_on_whether_or_not_the_agent_can_take_up_its_session(
    fake, mock_clock, able, answers, tried, remembers
):
    async with fake(choices={"model": "large", "next_model": "large"}) as first:
        await first.turn(do(say("Hello"), usage(2)))
    answers = answers | {"initialize": {"agentCapabilities": able}}
    async with fake(resume=first.state.run.session, answers=answers) as run:
        prompt = await run.send(do(say("Again"), usage(3)))
        mock_clock.rate = 1  # After a load, the driver waits for the replay to end.
        await run.finish(prompt)
        assert [each["method"] for each in run.heard[1 : 1 + len(tried)]] == tried
        said = [each.text for each in run.state.thread if not each.text.startswith("DO")]
        assert [said[0], said[-1], len(said)] == ["Hello", "Again", 2 if remembers else 3]
        assert remembers or said[1].startswith("Fake could not take up its earlier session")
        assert (run.state.cost, run.state.run.model) == (3 if remembers else 5, "large")


@pytest.mark.parametrize(
    "told",
    [
        Usage(130, 10, 20, cached_read_tokens=100),
        Usage(130, 110, 20, cached_read_tokens=100),
        Usage(130, 10, 15, thought_tokens=5, cached_read_tokens=100),
        Usage(130, 110, 15, thought_tokens=5, cached_read_tokens=100),
        Usage(130, 10, 20, thought_tokens=5, cached_read_tokens=100),
    ],
)
def test_no_token_is_counted_twice_however_an_agent_adds_them_up(told):
    assert tokens_of(told) == Tokens(input=10, output=20, cache_read=100)
