import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from etabli.protocol.limits import WINDOW_ITEMS
from etabli.protocol.patches import Patch, apply_patch
from etabli.protocol.run import Run
from etabli.protocol.state import Alert, Queued, RunState, TurnOutcome
from etabli.protocol.thread import Text
from etabli.workers.drivers.claude.live.background import Timeouts
from etabli.workers.drivers.claude.sdk.messages import read_message
from etabli.workers.drivers.claude.sdk.translator import SdkTranslator
from etabli.workers.drivers.claude.terminal.translator import TerminalTranslator
from etabli.workers.drivers.claude.transcript.rows import decode_row
from etabli.workers.state.events import PromptQueued
from etabli.workers.state.reducer import Reducer
from etabli.workers.state.window import snapshot
from tests.support import transcripts

API_ID = "msg_01ABCDEFGHIJKLMNOPQRSTUV"


class Listener(Reducer):
    """A reducer, with the translator that feeds it."""

    def __init__(self, translator):
        super().__init__(RunState(run=Run(run="r", cwd="/", opened_at=0)))
        self.translator = translator(self.state, Timeouts(60, 600))

    def apply(self, happenings, now=0):
        super().apply(happenings, now)
        return self.take_patches()

    def receive(self, message, now):
        return self.apply(self.translator.translate(read_message(message), now))


def new_reducer():
    return Listener(SdkTranslator)


def as_json(value):
    return msgspec.json.decode(msgspec.json.encode(value))


def event(type, **fields):
    return {"type": "stream_event", "event": {"type": type, **fields}}


def system(subtype, **fields):
    return {"type": "system", "subtype": subtype, **fields}


def start(id):
    return event("message_start", message={"id": id})


def delta(text, index=0):
    return event("content_block_delta", index=index, delta={"type": "text_delta", "text": text})


def row(type, id, block, **fields):
    return {"type": type, "uuid": f"row-{id}", "message": {"id": id, "content": [block]}, **fields}


def said(id, text):
    return row("assistant", id, {"type": "text", "text": text})


def lifecycle(prompt, state):
    return {"type": "command_lifecycle", "command_uuid": prompt, "state": state}


def fold(reducer, *messages):
    for message in messages:
        reducer.receive(message, 1.0)
    return reducer.state


ids = st.sampled_from("abc")
anything = st.recursive(
    st.none() | st.booleans() | st.integers(-5, 5) | ids,
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["type", "id", "content"]), inner)
    ),
    max_leaves=4,
)
well_made = st.one_of(
    st.builds(start, ids),
    st.builds(delta, st.text(max_size=5), st.integers(0, 1)),
    st.builds(said, ids, st.text(max_size=5)),
    ids.map(lambda id: row("assistant", id, {"type": "tool_use", "id": id, "name": "Bash", "input": {}})),
    ids.map(lambda id: row("user", id, {"type": "tool_result", "tool_use_id": id, "content": "out"})),
    st.builds(lifecycle, ids, st.sampled_from(["queued", "started", "completed", "cancelled"])),
    ids.map(lambda id: {"type": "result", "user_message_uuids": [id]}),
    ids.map(lambda id: system("init", session_id=id, model=id, permissionMode="plan")),
    ids.map(lambda id: system("task_started", task_id=id, task_type="local_bash", is_backgrounded=True)),
    ids.map(lambda id: system("task_started", task_id=id, task_type="local_agent")),
    ids.map(lambda id: system("task_notification", task_id=id, status="failed", summary="exit code 3")),
    st.just({"type": "conversation_reset"}),
)


@st.composite
def mangled(draw):
    message = draw(well_made)
    return message | {draw(st.sampled_from(sorted(message))): draw(anything)}


@given(st.lists(well_made | mangled() | ids, max_size=40))
def test_a_client_that_applies_the_patches_holds_the_snapshot_whatever_the_cli_says(happenings):
    reducer = new_reducer()
    client = as_json(reducer.state)
    for time, happening in enumerate(happenings):
        if isinstance(happening, str):
            patches = reducer.apply([PromptQueued(Queued(happening, "a prompt"))])
        else:
            patches = reducer.receive(happening, float(time))
        for patch in msgspec.convert(as_json(patches), list[Patch]):
            apply_patch(client, patch)
        assert client == as_json(snapshot(reducer.state))
    state = msgspec.convert(client, RunState)
    assert len({item.id for item in state.thread}) == len(state.thread)


def test_the_whole_row_takes_the_place_of_its_deltas():
    state = fold(new_reducer(), start(API_ID), delta("Hel"), delta("lo \ufffd"), said(API_ID, "Hello 🌍"))
    assert state.thread == [Text(f"{API_ID}:0", "Hello 🌍")]


def test_text_that_a_retry_abandons_is_not_shown_twice():
    state = fold(new_reducer(), start("first"), delta("Hel"), start(API_ID), delta("Hello"))
    assert state.thread == [Text(f"{API_ID}:0", "Hello", streaming=True)]


def test_the_result_of_another_turn_does_not_end_ours():
    reducer = new_reducer()
    reducer.apply([PromptQueued(Queued("p", "go"))])
    assert fold(reducer, lifecycle("p", "started"), {"type": "result"}).run.state == "working"
    state = fold(reducer, {"type": "result", "user_message_uuids": ["p"], "is_error": True})
    assert (state.run.state, state.last_turn) == ("ready", TurnOutcome("p", "error"))


def test_an_unknown_message_is_named_and_costs_nothing_else():
    state = fold(new_reducer(), start("m"), delta("a"), {"type": "hologram"}, delta("b"))
    assert state.alert == Alert("unknown_message", "hologram")
    assert state.thread[0].text == "ab"


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        (event("content_block_start", index=1, content_block={"type": "tool_use", "text": None}), "Streamed"),
        (event("content_block_delta", index=0, delta={"text": "a", "thinking": None}), "Streamed"),
        (event("message_start", message={"id": None}), "Streamed"),
        (event("message_delta", index=None), "Streamed"),
        (system("background_tasks_changed", tasks=[{"task_id": "a", "ambient": None}]), "TasksListed"),
        (system("api_retry", attempt=1, max_retries=2, error={"type": "overloaded"}), "ApiRetry"),
        ({"type": "session_crons", "crons": [{"id": "a", "prompt": None}]}, "TimersListed"),
        ({"type": "get_settings", "errors": [{"file": "f", "path": ["hooks", 0]}]}, "SettingsRead"),
    ],
)
def test_a_null_at_any_depth_is_an_absent_field(message, expected):
    assert type(read_message(message)).__name__ == expected


def test_a_null_in_a_tool_s_input_is_kept():
    call = {"type": "tool_use", "id": "c", "name": "Task", "input": {"model": None}}
    assert read_message(row("assistant", "a", call)).row.calls[0].input == {"model": None}


def test_a_forbidden_mode_is_never_shown_as_ours():
    reducer = new_reducer()
    assert fold(reducer, system("status", permissionMode="dontAsk")).run.mode == "default"
    assert reducer.translator.mode_forbidden


def test_counters_are_grouped_but_a_change_of_phase_is_not():
    reducer = new_reducer()
    fold(reducer, system("init", session_id="s", model="m"))
    seen = []
    for now, tokens in ((10.0, 1), (10.1, 2), (10.3, 3)):
        reducer.receive(system("thinking_tokens", estimated_tokens=tokens), now)
        seen.append(reducer.state.turn.detail)
    reducer.receive(system("status", status="compacting"), 10.31)
    assert (seen, reducer.state.turn.phase) == (["1", "1", "3"], "compacting")


def test_a_long_run_holds_a_bounded_window():
    reducer = new_reducer()
    fold(reducer, *(said(str(n), f"text {n}") for n in range(5 * WINDOW_ITEMS + 7)))
    shown = snapshot(reducer.state)
    assert len(reducer.state.thread) < 2 * WINDOW_ITEMS
    assert (len(shown.thread), shown.earlier) == (WINDOW_ITEMS, True)
    assert shown.thread[-1].text == f"text {5 * WINDOW_ITEMS + 6}"


def test_each_rate_limit_is_kept_at_its_last_report():
    reports = [
        {"rateLimitType": "five_hour", "status": "allowed"},
        {"rateLimitType": "five_hour", "status": "allowed_warning", "utilization": 0.9, "resetsAt": 100},
    ]
    state = fold(new_reducer(), *({"type": "rate_limit_event", "rate_limit_info": each} for each in reports))
    assert as_json(state.rate_limits) == [
        {"id": "five_hour", "status": "allowed_warning", "used": 0.9, "resets_at": 100}
    ]


def test_a_record_of_a_request_does_not_pass_for_the_result_that_it_repeats():
    reducer = Listener(TerminalTranslator)
    called = transcripts.assistant("a", None, transcripts.call("t", "Bash", command="sleep 9"))
    done = transcripts.result("b", "a", "t", toolUseResult={"backgroundTaskId": "task"})
    for each in (called, {"type": "api-request-blob", "message": done["message"]}, done):
        reducer.apply(reducer.translator.read_rows([decode_row(transcripts.encode([each]))], 0))
    assert [(each.id, each.command) for each in reducer.state.background] == [("task", "sleep 9")]


def test_an_ambient_task_is_no_activity_for_as_long_as_it_is_one():
    reducer = new_reducer()
    watcher = {"task_id": "w", "task_type": "monitor_ws", "description": "Watching"}
    assert fold(reducer, system("task_started", **watcher, ambient=True)).run.state == "ready"
    assert reducer.translator.background.stoppable() == ["w"]
    assert fold(reducer, system("background_tasks_changed", tasks=[watcher])).run.state == "working"
    assert fold(reducer, system("background_tasks_changed", tasks=[watcher | {"ambient": True}])).agents == []
    assert fold(reducer, system("background_tasks_changed", tasks=[watcher])).run.state == "working"
    assert fold(reducer, system("background_tasks_changed", tasks=[])).run.state == "ready"


def test_a_limit_that_was_reached_is_not_shown_so_once_the_cli_allows_again():
    def limits(**info):
        state = fold(reducer, {"type": "rate_limit_event", "rate_limit_info": info})
        return [(each.id, each.status, each.used) for each in state.rate_limits]

    reducer, windows = new_reducer(), {"five_hour": {"utilization": 0.5, "resetsAt": 9}}
    assert limits(status="rejected", rateLimitType="seven_day_opus", unifiedWindows=windows) == [
        ("five_hour", "allowed", 0.5),
        ("seven_day_opus", "rejected", None),
    ]
    assert limits(status="allowed", unifiedWindows=windows) == [("five_hour", "allowed", 0.5)]


def test_a_fallback_takes_the_refused_answer_and_its_call_away():
    call = row("assistant", "b", {"type": "tool_use", "id": "t", "name": "Bash", "input": {}})
    fallback = system(
        "model_refusal_fallback", uuid="f", content="Switched", retracted_message_uuids=["row-a", "row-b"]
    )
    reducer = new_reducer()
    refused = fold(reducer, system("init", session_id="s", model="m"), said("a", "Refused"), call).thread[0]
    assert fold(reducer, fallback).turn.tools == ()
    reducer.apply(reducer.translator.stored("s", [refused], True, ""))
    assert [item.text for item in reducer.state.thread] == ["Switched"]


@pytest.mark.parametrize(
    ("message", "alert"),
    [
        (
            system("notification", key="k", text="Fast mode is off", priority="high"),
            Alert("cli_says", "Fast mode is off"),
        ),
        (system("status", status=None, compact_error="Too long"), Alert("cli_says", "Too long")),
        (
            system("plugin_install", status="failed", error="No such plugin"),
            Alert("cli_says", "No such plugin"),
        ),
        ({"type": "auth_status", "error": "Expired"}, Alert("cli_says", "Expired")),
        (system("session_writes_lost", lost=["transcript"]), Alert("not_stored", "")),
        ({"type": "active_goal", "value": None}, None),
        ({"type": "initialize", "commands": None}, None),
        (system("of_a_later_release"), None),
        (system("init", session_id=["no", "string"], model="m"), Alert("unknown_message", "system/init")),
    ],
)
def test_what_the_cli_says_beside_the_conversation_is_an_alert(message, alert):
    assert fold(new_reducer(), message).alert == alert
