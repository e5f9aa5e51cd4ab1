import codecs
import tempfile
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from etabli.protocol.limits import TOOL_TEXT_CHARS
from etabli.protocol.refusals import Refusal
from etabli.protocol.run import Run
from etabli.protocol.state import RunState
from etabli.protocol.thread import Prompt, Tool
from etabli.workers.drivers.claude.sdk.conversation import Conversation
from etabli.workers.drivers.claude.transcript.reader import open_transcript
from etabli.workers.state import window
from etabli.workers.state.reducer import Reducer
from etabli.workers.text import lines
from tests.support.transcripts import SESSION, assistant, call, chat, encode, result, row, user


def read(content, how=lambda transcript: transcript.whole()):
    with tempfile.NamedTemporaryFile(suffix=".jsonl") as file:
        file.write(content if isinstance(content, bytes) else encode(content))
        file.flush()
        with open_transcript(Path(file.name)) as transcript:
            return how(transcript)


def told(content):
    return [(item.__struct_config__.tag, item.text) for item in read(content).thread]


def said(content):
    return [text for _, text in told(content)]


def paged(transcript):
    bookmarks = {}
    page = transcript.window(None, bookmarks)
    items = page.thread
    while page.earlier:
        page = transcript.window(items[0].id, bookmarks)
        items = page.thread + items
    return items


def test_a_rewind_hides_what_it_abandoned():
    rows = [*chat(2), user("again", "a0", "Another way"), assistant("b", "again", "Fine")]
    assert said(rows) == ["Question 0", "Answer 0", "Another way", "Fine"]


@pytest.mark.parametrize("continues_from", ["r1", "r2"])
def test_parallel_calls_keep_their_results_though_they_fork_the_chain(continues_from):
    rows = [
        user("u", None, "Read both"),
        assistant("c1", "u", call("t1"), "m"),
        assistant("c2", "c1", call("t2"), "m"),
        result("r1", "c1", "t1", "one"),
        result("r2", "c2", "t2", [{"type": "text", "text": "two"}]),
        assistant("end", continues_from, "Done"),
    ]
    assert [item.result for item in read(rows).thread if isinstance(item, Tool)] == ["one", "two"]


def test_rows_of_unknown_types_are_links_in_the_chain():
    rows = [
        {"type": "summary", "summary": "Of another file"},
        *chat(2),
        row("novelty", "n", "a0", message=42),
        assistant("b", "n", "After"),
    ]
    assert said(rows) == ["Question 0", "Answer 0", "After"]
    assert (read(rows).skipped_lines, read(rows).cwd) == (0, "/work")


@pytest.mark.parametrize("logical_parent", ["a0", "summary", "lost", None])
def test_turns_before_a_compaction_show_even_if_its_link_loops_or_is_lost(logical_parent):
    rows = [
        *chat(1),
        row("system", "cut", None, subtype="compact_boundary", logicalParentUuid=logical_parent),
        user("summary", "cut", "This session is being continued", isCompactSummary=True),
        user("next", "summary", "Go on"),
    ]
    assert said(rows) == ["Question 0", "Answer 0", "Conversation compacted", "Go on"]


def test_a_parent_may_be_written_after_its_child():
    rows = [
        user("u", None, "Hi"),
        assistant("b", "a", "Second"),
        assistant("a", "u", "First"),
        user("v", "b", "Bye"),
    ]
    assert sorted(said(rows)) == ["Bye", "First", "Hi", "Second"]


def test_inline_subagents_stay_out_of_the_main_thread():
    rows = [
        *chat(1),
        user("s", None, "Brief", isSidechain=True),
        assistant("t", "s", "Report", isSidechain=True),
    ]
    assert said(rows) == ["Question 0", "Answer 0"]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("<command-message>x</command-message>\n<command-name>/fix</command-name>", [("command", "/fix")]),
        (
            "<command-name>/model</command-name><command-args>opus</command-args>",
            [("command", "/model opus")],
        ),
        ("<bash-input>ls</bash-input>", [("command", "!ls")]),
        ("<bash-stdout>a</bash-stdout><bash-stderr>b</bash-stderr>", [("notice", "a\nb")]),
        ("<local-command-stdout></local-command-stdout>", []),
        ("<task-notification><summary>Built</summary></task-notification>", [("notice", "Built")]),
        ('<teammate-message teammate_id="x">Done</teammate-message>', [("notice", "Done")]),
        ("[Request interrupted by user for tool use]", [("notice", "Interrupted")]),
        ("<ide_opened_file>a.py</ide_opened_file>\nFix it", [("prompt", "Fix it")]),
        ("<div>Why is this blank?</div>", [("prompt", "<div>Why is this blank?</div>")]),
        ("one\u2028line", [("prompt", "one\u2028line")]),
    ],
)
def test_only_a_persons_prose_is_a_prompt(content, expected):
    assert told([user("u", None, content)]) == expected


def test_a_message_absorbed_into_a_turn_is_a_prompt_under_its_own_id():
    attachment = {"type": "queued_command", "prompt": "Also this", "source_uuid": "mine"}
    assert read([*chat(1), row("attachment", "q", "a0", attachment=attachment)]).thread[-1] == Prompt(
        "mine", "Also this", steered=True
    )


def test_each_api_message_counts_once_at_its_largest_usage():
    rows = [
        assistant("a", None, "x", "m", 1),
        assistant("b", "a", "y", "m", 40),
        assistant("c", "b", "z", "n", 2),
    ]
    assert read(rows).output_tokens == 42


def test_a_file_with_two_session_ids_goes_by_the_last():
    assert read([user("u", None, "Hi", sessionId="older"), assistant("a", "u", "Hello")]).session == SESSION


@pytest.mark.parametrize("damage", [b'{"type":"assistant","uuid":"a1","mess', b"\0" * 500, b"[1]"])
def test_a_damaged_line_costs_that_line_alone_and_says_so(damage):
    rows = list(chat(3))
    rows[3] = damage
    notice = "A damaged line of the transcript was skipped"
    assert said(rows) == ["Question 0", "Answer 0", "Question 1", notice, "Question 2", "Answer 2"]
    assert read(rows).skipped_lines == 1


def test_a_last_line_still_being_written_is_not_called_damaged():
    assert said(encode(chat(1)) + b'{"type":"us') == ["Question 0", "Answer 0"]


def test_half_an_emoji_is_replaced_and_the_line_kept():
    assert said(encode([user("u", None, "cut HALF")]).replace(b"HALF", rb"\ud83c")) == ["cut \ufffd"]


def test_a_bom_crlf_and_blank_lines_change_nothing():
    clean = encode(chat(2))
    assert read(codecs.BOM_UTF8 + clean.replace(b"\n", b"\r\n\r\n")) == read(clean)


def test_an_empty_file_is_an_empty_thread():
    assert read(b"").thread == []


def test_a_vanished_file_is_named(tmp_path):
    with pytest.raises(Refusal, match=r"gone\.jsonl: No such file"), open_transcript(tmp_path / "gone.jsonl"):
        pass


def test_a_long_result_is_clipped_in_a_window_and_whole_on_demand():
    rows = [assistant("c", None, call("t")), result("r", "c", "t", "x" * 100_000)]
    (clipped,) = read(rows, lambda transcript: transcript.window().thread)
    assert (len(clipped.result), clipped.result_clipped) == (TOOL_TEXT_CHARS, True)
    assert len(read(rows, lambda transcript: transcript.item("t")).result) == 100_000


@given(st.lists(st.sampled_from([b"\n", b"a", b"bc", b" ", b"\r"])).map(b"".join), st.integers(1, 9))
def test_lines_come_backward_with_their_offsets_at_any_chunk_size(content, chunk):
    with tempfile.TemporaryFile(buffering=0) as file, mock.patch.object(lines, "_CHUNK_BYTES", chunk):
        file.write(content)
        found = list(lines.lines_backward(file, len(content)))
    assert [line for _, line in reversed(found)] == [line for line in content.split(b"\n") if line.strip()]
    assert all(content.startswith(line, offset) for offset, line in found)


@st.composite
def conversations(draw):
    """Rows with parallel calls and rewinds, and the ids that must show."""
    rows, branch = [], []
    for n in range(draw(st.integers(1, 8))):
        if branch:
            branch = branch[: draw(st.integers(1, len(branch)) | st.just(len(branch)))]
        leaf, shown = f"u{n}", [f"u{n}"]
        rows.append(user(leaf, branch[-1][0] if branch else None, "Go"))
        for step in range(draw(st.integers(0, 2))):
            calls = [f"t{n}.{step}.{k}" for k in range(draw(st.integers(1, 3)))]
            for id in calls:
                rows.append(assistant(f"c{id}", leaf, call(id), f"m{n}.{step}"))
                leaf = f"c{id}"
            rows += [result(f"r{id}", f"c{id}", id) for id in draw(st.permutations(calls))]
            leaf, shown = f"r{draw(st.sampled_from(calls))}", shown + calls
        rows.append(assistant(f"a{n}", leaf, "Done"))
        branch.append((f"a{n}", [*shown, f"a{n}"]))
    return rows, [id for _, shown in branch for id in shown]


@given(conversations(), st.integers(1, 6))
def test_the_live_branch_is_found_whole_and_the_same_in_pages(conversation, page_size):
    rows, expected = conversation
    whole = read(rows).thread
    assert [item.id for item in whole] == expected
    assert all(item.result == "ok" for item in whole if isinstance(item, Tool))
    with mock.patch.object(window, "WINDOW_ITEMS", page_size):
        assert read(rows, paged) == whole


@given(conversations(), st.data())
def test_no_damage_makes_the_reader_fail_or_repeat_itself(conversation, data):
    content = bytearray(encode(conversation[0]))
    at = data.draw(st.integers(0, len(content)))
    content[at : at + data.draw(st.integers(0, 60))] = data.draw(st.binary(max_size=8))
    ids = [item.id for item in read(bytes(content)).thread]
    assert len(ids) == len(set(ids))


def test_a_hook_beside_the_chain_joins_its_call():
    said_by_hook = {"type": "hook_success", "hookName": "PreToolUse:Read", "toolUseID": "t", "stdout": "Fine"}
    rows = [assistant("c", None, call("t")), row("attachment", "h", "c", attachment=said_by_hook)]
    thread = read([*rows, result("r", "c", "t"), assistant("a", "r", "Done")]).thread
    assert [item.id for item in thread] == ["t", "h", "a"]
    assert (thread[1].code, thread[1].subject, thread[1].text) == ("hook", "PreToolUse:Read", "Fine")


def test_a_turn_of_thousands_of_calls_keeps_every_result():
    rows = [user("r0", None, "Go")]
    for n in range(1, 1500):
        rows += [assistant(f"c{n}", f"r{n - 1}", call(f"t{n}")), result(f"r{n}", f"c{n}", f"t{n}")]
    assert [item.result for item in read(rows, paged)[1:]] == ["ok"] * 1499


@given(st.integers(1, 12), st.data())
def test_a_follower_ends_with_the_whole_thread_however_the_file_grew(turns, data):
    content = encode(chat(turns))
    state = RunState(run=Run(run="r", cwd="/", opened_at=0))
    reducer, conversation, anchor = Reducer(state), Conversation(state), None
    for size in sorted([*data.draw(st.lists(st.integers(0, len(content)), max_size=5)), len(content)]):
        items, from_start, anchor, _ = read(content[:size], lambda transcript, at=anchor: transcript.tail(at))
        reducer.apply(conversation.reconcile(items, from_start))
    assert state.thread == read(content).thread


@given(conversations(), st.integers(2, 6), st.data())
def test_from_any_item_pages_lead_forward_to_the_end(conversation, page_size, data):
    rows, expected = conversation
    first = data.draw(st.sampled_from(expected))

    def forward(transcript):
        ids, later = [first], True
        while later:
            page, later = transcript.window_since(ids.pop(), {})
            ids += [item.id for item in page.thread]
        return ids

    with mock.patch.object(window, "WINDOW_ITEMS", page_size):
        assert read(rows, forward) == expected[expected.index(first) :]
