from datetime import UTC, datetime

import genai_prices
import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from etabli.protocol.commands import Usage
from etabli.workers.drivers.claude.transcript.costs import charges_of
from etabli.workers.drivers.claude.transcript.rows import Row
from etabli.workers.helpers.history.report import report
from tests.support.transcripts import SESSION, assistant, call, result, row, store, user

CACHED = {"input_tokens": 10, "cache_read_input_tokens": 200, "cache_creation_input_tokens": 30}
MODEL = "claude-sonnet-4-5-20250929"


def test_each_message_counts_once_across_lines_and_files_subagents_included(instance, ask):
    lines = [assistant(f"a{n}", None, "Part", "shared", n, MODEL, CACHED) for n in (1, 50, 7)]
    original = store(instance, lines)
    store(instance, [lines[0], assistant("b", None, "Own", tokens=4, cwd="/fork")], "fork")
    store(
        instance,
        [assistant("c", None, "New", tokens=300, cwd="/tree", isSidechain=True)],
        "agent-1",
        f"stored/{SESSION}/subagents/deep",
    )
    store(instance, [assistant("d", None, "Old", tokens=1000, cwd="/work/sub", isSidechain=True)], "agent-2")
    total = ask(Usage())
    assert (total.messages, total.output_tokens, total.input_tokens) == (4, 1354, 10)
    assert (total.cache_read_tokens, total.cache_write_tokens) == (200, 30)
    assert [(each.name, each.output_tokens) for each in total.projects] == [("/work", 1354)]
    original.unlink()
    assert ask(Usage()).output_tokens == 1305


def test_an_unknown_price_is_unknown_and_not_zero(instance, ask):
    rows = [
        assistant("a", None, "A", tokens=1_000_000, model=MODEL),
        assistant("b", None, "B", model="claude-opus-4-10"),
    ]
    store(instance, [*rows, assistant("c", None, "Error", tokens=0, model="<synthetic>")])
    total = ask(Usage())
    assert [(each.name, each.cost) for each in total.models] == [
        (MODEL, pytest.approx(15)),
        ("claude-opus-4-10", None),
    ]
    assert (total.cost, total.unpriced_messages) == (pytest.approx(15), 1)


def test_days_are_those_of_the_machines_time_zone(instance):
    stamps = ("2026-03-01T18:10:00Z", "2026-03-01T18:20:00Z", datetime.now(UTC).isoformat())
    store(instance, [assistant(stamp, None, "A", timestamp=stamp) for stamp in stamps])
    for zone, days in (("UTC", ["2026-03-01"]), ("NPT-5:45", ["2026-03-01", "2026-03-02"])):
        instance.env["TZ"] = zone
        assert [day["name"] for day in instance.json("usage")["days"]][:-1] == days
    assert instance.json("usage", "--days", 2)["messages"] == 1


counts = st.integers(0, 120_000) | st.sampled_from([0, 100_000, 100_001])


@given(
    st.sampled_from([MODEL, "claude-haiku-5-5", "claude-opus-5"]),
    counts,
    counts,
    counts,
    counts,
    counts,
    st.booleans(),
)
def test_a_cost_is_the_one_that_the_library_works_out(model, input, output, read, briefly, for_an_hour, fast):
    written, at = briefly + for_an_hour, datetime(2026, 12, 1, tzinfo=UTC)
    usage = {
        "input_tokens": input,
        "cache_read_input_tokens": read,
        "cache_creation_input_tokens": written,
        "cache_creation": {"ephemeral_1h_input_tokens": for_an_hour},
        "server_tool_use": {"web_search_requests": 2},
        "speed": "fast" if fast else "standard",
    }
    (ours,) = charges_of(
        msgspec.convert(assistant("a", None, "A", None, output + 1, model, usage), Row), at.timestamp()
    )
    theirs = genai_prices.Usage(
        input_tokens=input + read + written,
        output_tokens=output + 1,
        cache_read_tokens=read,
        cache_write_tokens=written,
        cache_write_1h_tokens=for_an_hour,
        web_searches=2,
    )
    context = {"speed": usage["speed"]}
    expected = genai_prices.calc_price(
        theirs, model, provider_id="anthropic", genai_request_timestamp=at, price_context=context
    )
    assert ours.cost == pytest.approx(float(expected.total_price))


def test_a_report_tells_where_time_went_though_timestamps_are_out_of_order(instance):
    def at(second):
        return {"timestamp": datetime.fromtimestamp(1_790_000_000 + second, UTC).isoformat()}

    failure = [{"type": "tool_result", "tool_use_id": "t", "content": "No such file", "is_error": True}]
    rows = [
        user("u", None, "Go", **at(0)),
        row("system", "s", "u", subtype="api_error", error={"formatted": "529 Overloaded"}, **at(2)),
        assistant("c", "s", call("t"), **at(5)),
        user("r", "c", failure, **at(25)),
        assistant("d", "r", call("again"), **at(24)),
        result("e", "d", "again", **at(26)),
        user("v", "e", "More", **at(126)),
        assistant("side", None, "Theirs", tokens=9, isSidechain=True, **at(500)),
    ]
    told = report(store(instance, rows))
    assert (told.prompts, told.seconds) == (2, {"model": 5, "tools": 21, "person": 100})
    assert [(use.tool, use.calls, use.failures, use.last_error) for use in told.tools] == [
        ("Read", 2, 1, "No such file")
    ]
    assert (told.main.output_tokens, told.subagents.output_tokens) == (2, 9)
    assert [(each.kind, each.detail) for each in told.incidents] == [("retry", "529 Overloaded")]
