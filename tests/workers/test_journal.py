import codecs
import contextlib
import errno
import os
import tempfile
from pathlib import Path
from unittest import mock

import pytest
import trio
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from etabli.protocol.limits import TOOL_TEXT_CHARS, WINDOW_ITEMS
from etabli.protocol.refusals import Refusal
from etabli.protocol.state import Context, Queued, Task
from etabli.protocol.thread import Notice, Prompt, Text, Thinking, Tool
from etabli.workers.drivers.acp.journal import appending, thread, writer
from etabli.workers.drivers.acp.journal.edits import own_edits
from etabli.workers.drivers.acp.journal.lines import Added, Appended, Removed, Replaced, decode_line
from etabli.workers.git.contents import UNKNOWN
from etabli.workers.state import events
from etabli.workers.text import lines
from tests.support.journals import SESSION, Writing

texts = st.text(st.sampled_from('aé"\\\n\r\0\u2028東😀 '), max_size=6) | st.just('{"line":"facts",')
# A kind that is listed twice is drawn twice as often.
KINDS = ("prompt", "text", "thinking", "call", "notice", "append", "append", "update", "update")
KINDS += ("replace", "remove", "end", "wake")
steps = st.lists(st.tuples(st.sampled_from(KINDS), st.integers(0, 50), texts), max_size=30)


@contextlib.contextmanager
def scratch():
    with tempfile.TemporaryDirectory() as folder:
        yield Writing(Path(folder), "/project")


def play(writing, steps):
    """Any events that a driver could apply, in any order, and wakings between them."""
    for kind, pick, text in steps:
        id, items = os.urandom(6).hex(), writing.state.thread
        old = items[pick % len(items)] if items else None
        new = {
            "text": Text(id, text, streaming=True),
            "thinking": Thinking(id, text, streaming=True),
            "call": Tool(id, text, "Bash", {"command": text}),
            "notice": Notice(id, text, "info"),
        }
        if kind in new:
            writing.apply(events.ItemPlaced(new[kind]))
        elif kind == "prompt":
            writing.prompt(text)
        elif kind == "end":
            writing.end()
        elif kind == "append" and isinstance(old, Text | Thinking):
            writing.apply(events.TextAppended(old.id, text))
        elif kind == "update" and old:
            fields = {"result": text} if isinstance(old, Tool) else {"streaming": False}
            writing.apply(events.ItemUpdated(old.id, fields))
        elif kind == "replace" and old:
            writing.apply(events.ItemPlaced(replace(old, text=text)))
        elif kind == "remove" and pick % 2 and len(items) > 1:
            writing.apply(events.ItemRemoved(old.id))
        elif kind == "wake" and items:
            settle(writing)
            writing = Writing(writing.path.parents[1], "/project")
    settle(writing)
    return writing


def settle(writing):
    """Streamed text is written after a delay, but a new item has all that came before written at once."""
    writing.apply(events.ItemPlaced(Notice(os.urandom(6).hex(), "", "info")))


def at_rest(items):
    return [replace(each, streaming=False) if isinstance(each, Text | Thinking) else each for each in items]


def folded(content):
    """The thread by the format's plain meaning, from the first line to the last."""
    items = {}
    for line in map(decode_line, content.split(b"\n")):
        match line:
            case Added(item):
                items[item.id] = item
            case Replaced(item) if item.id in items:
                items[item.id] = item
            case Appended(id, text) if id in items:
                items[id] = replace(items[id], text=items[id].text + text)
            case Removed(id):
                items.pop(id, None)
    return at_rest(items.values())


@settings(max_examples=40)
@given(steps, st.integers(1, 300))
def test_what_is_read_back_is_what_the_run_showed(steps, chunk):
    with scratch() as writing, mock.patch.object(lines, "_CHUNK_BYTES", chunk):
        writing = play(writing, steps)
        window = writing.read(lambda log: log.window(None, {}))
        assert window.thread == writing.read() == at_rest(writing.state.thread)
        shown = {item.id for item in window.thread}
        assert window.turns == [turn for turn in writing.state.turns if turn.item in shown]
        assert writing.read(lambda log: (log.agent(), log.whole().skipped_lines)) == ("codex", 0)


@settings(max_examples=40)
@given(steps, steps, st.integers(1, 4))
def test_a_page_read_from_a_bookmark_has_the_changes_that_were_written_since(before, meanwhile, size):
    with scratch() as writing, mock.patch.object(thread, "WINDOW_ITEMS", size):
        writing, bookmarks = play(writing, before), {}
        page = writing.read(lambda log: log.window(None, bookmarks))
        first, paged = page.thread[0].id, []
        writing = play(writing, [step for step in meanwhile if step[0] != "remove"])
        whole = writing.read()
        place = [item.id for item in whole].index(first)
        while page.earlier:
            last = page.thread[0].id
            page = writing.read(lambda log, last=last: log.window(last, bookmarks))
            assert page == writing.read(lambda log, last=last: log.window(last, {}))
            paged[:0] = page.thread
        assert paged == whole[:place]
        since, has_later = writing.read(lambda log: log.window_since(first, {}))
        assert since.thread == whole[place : place + size]
        assert (since.earlier, has_later) == (place > 0, place + size < len(whole))


@settings(max_examples=40)
@given(steps, st.integers(1, 400), steps)
def test_a_torn_last_line_costs_that_line_alone_also_once_more_is_appended(before, cut, after):
    with scratch() as writing:
        kept = len(writing.turn("first", "answer").path.read_bytes())
        content = play(writing, before).path.read_bytes()
        torn = content[: max(kept, len(content) - cut)]
        writing.path.write_bytes(torn)
        is_torn = not torn.endswith(b"\n") and content[len(torn) : len(torn) + 1] != b"\n"
        assert writing.read() == folded(torn)
        writing = play(Writing(writing.path.parents[1], "/project"), after)
        whole = writing.read(lambda log: log.whole())
        assert (whole.thread, whole.skipped_lines) == (at_rest(writing.state.thread), is_torn)


@settings(max_examples=40)
@given(st.lists(st.integers(0, 90), max_size=12), st.booleans())
def test_a_disk_that_takes_bytes_by_fits_and_starts_gets_every_line_once(rooms, is_shared):
    with tempfile.TemporaryDirectory() as folder:
        file, write, left = appending.Appender(Path(folder, "journals", "s.jsonl")), os.write, iter(rooms)
        wanted = [b"%d %s end" % (number, b"x" * 30) for number in range(6)]

        def take_some(descriptor, data):
            if not (room := next(left, len(data))) % 3 and room != len(data):
                raise OSError(errno.ENOSPC, "full")
            return write(descriptor, data[:room])

        with mock.patch.object(appending.os, "write", take_some):
            for line in wanted:
                file.add(line + b"\n")
                try:
                    file.write()
                except OSError:
                    if is_shared:
                        with file.path.open("ab") as other:
                            other.write(b"\nof another writer\n")
        file.write()
        stored = file.path.read_bytes().splitlines()
        assert [line for line in stored if line.endswith(b"end") or not is_shared] == wanted


async def test_a_token_is_published_before_it_is_written_and_written_a_moment_later(
    tmp_path, autojump_clock, nursery
):
    writing = Writing(tmp_path, "/project")
    nursery.start_soon(writing.journal.keep_written)
    assert (writing.path.exists(), writing.state.run.session) == (False, None)
    stored_when_published = []
    writing.live.publish = lambda _: stored_when_published.append([item.text for item in writing.read()])
    writing.prompt("go")
    assert (stored_when_published, writing.state.run.session) == ([["go"]], SESSION)
    assert writing.path.stat().st_mode & 0o777 == 0o600
    writing.live.publish = lambda _: None
    with mock.patch.object(appending.os, "write", side_effect=AssertionError):
        writing.say("Bon", "jour", finishes=False)
    assert writing.state.thread[-1].text == "Bonjour"
    await trio.sleep(2 * writer.STREAM_DELAY_SECONDS)
    assert writing.read()[-1] == replace(writing.state.thread[-1], streaming=False)


async def test_a_full_disk_raises_an_alert_and_keeps_the_prompt_in_the_record_until_all_is_written(
    tmp_path, autojump_clock, nursery
):
    writing = Writing(tmp_path, "/project")
    nursery.start_soon(writing.journal.keep_written)
    with mock.patch.object(appending.os, "write", side_effect=OSError(errno.ENOSPC, "full")):
        writing.turn("go", "done")
        await trio.sleep(10 * writer.RETRY_SECONDS)
        assert writing.state.alert.code == "not_stored"
        assert [prompt.text for prompt in writing.live.unstored] == ["go"]
        assert writing.state.run.session is None
    await writing.live.until(lambda: not writing.live.unstored)
    assert writing.state.run.session == writing.journal.facts.session
    assert (writing.state.alert, writing.read()) == (None, writing.state.thread)


async def test_a_run_that_ends_on_a_full_disk_has_its_unwritten_prompts_back_in_its_queue(tmp_path):
    writing = Writing(tmp_path, "/project")
    with mock.patch.object(appending.os, "write", side_effect=OSError(errno.ENOSPC, "full")):
        writing.turn("one", "done").turn("two", "done").apply(events.PromptQueued(Queued("q", "three")))
        await writing.journal.close()
    assert ([each.text for each in writing.state.queue], writing.live.unstored) == (
        ["one", "two", "three"],
        (),
    )


def test_a_waking_finds_the_session_as_it_was_left_from_the_end_of_the_file_alone(tmp_path):
    writing = Writing(tmp_path, "/project", agent="opencode")
    writing.journal.note(agent_session="ses_1", memo={"images": False})
    writing.apply(events.Reported(tasks=[Task("1", "Plane")], context=Context(9, 100)))
    writing.turn("**Step** 0", "x" * 2_000_000, total_cost=0.5)
    for _ in range(WINDOW_ITEMS):
        writing.turn("go on", "done")
    with mock.patch.object(lines.os, "pread", wraps=os.pread) as pread:
        woken = Writing(tmp_path, "/elsewhere", agent="claude")
    assert sum(call.args[1] for call in pread.call_args_list) < writing.path.stat().st_size / 4
    state, facts = woken.state, woken.journal.facts
    assert (state.run.agent, state.run.title, state.earlier) == ("opencode", "Step 0", True)
    assert (state.tasks, state.context, state.cost) == ([Task("1", "Plane")], Context(9, 100), 0.5)
    assert (facts.agent_session, facts.memo) == ("ses_1", {"images": False})
    assert (state.alert.code, state.alert.subject) == ("other_folder", "/project")
    woken.turn("more", "done", total_cost=0.75)
    assert [(turn.seconds, turn.cost) for turn in state.turns[-2:]] == [(1, None), (1, 0.25)]


def test_a_name_given_by_a_person_outlasts_the_agents_titles(tmp_path):
    writing = Writing(tmp_path, "/project").turn("go", "done")
    writing.journal.note(agent_title="Its `own`")
    assert writing.state.run.title == writing.read(lambda log: log.title()) == "Its own"
    assert writing.journal.rename(" Mine\n") == "Mine"
    writing.journal.note(agent_title="Another")
    assert writing.state.run.title == writing.read(lambda log: log.title()) == "Mine"
    with pytest.raises(Refusal, match="the name is empty"):
        writing.journal.rename(" ")


def test_a_long_call_is_clipped_for_clients_and_stays_whole_through_later_changes(tmp_path):
    writing, long = Writing(tmp_path, "/project"), "x" * (TOOL_TEXT_CHARS + 1)
    call = writing.call("Bash", {"command": long}, long)
    writing.apply(events.ItemUpdated(call, {"failed": True, "stopped": "denied"}))
    [shown], stored = writing.state.thread, writing.read(lambda log: log.item(call))
    assert (shown.input_clipped, shown.result_clipped, shown.stopped) == (True, True, "denied")
    assert (stored.input, stored.result, stored.stopped) == ({"command": long}, long, "denied")
    assert writing.read(lambda log: log.window(None, {})).thread == [shown]


def test_a_journal_of_version_1_is_read_as_an_editor_leaves_it_and_a_later_version_is_refused(tmp_path):
    rows = [
        '{"line":"facts","version":1,"session":"s","agent":"mine","began_in":"/p","cwd":"/p","later":1}',
        '{"line":"added","item":{"kind":"prompt","id":"p","text":"Été"},"at":1}',
        '{"line":"added","item":{"kind":"text","id":"t","text":"a","streaming":true},"at":2}',
        '{"line":"added","item":' + "[" * 5000,
        '{"line":"appended","id":"t","text":"b"}',
        '{"line":"facts","version":1,"sess',
    ]
    path = tmp_path / "journals" / "s.jsonl"
    path.parent.mkdir()
    path.write_bytes(codecs.BOM_UTF8 + "\r\n".join(rows).encode())
    state = Writing(tmp_path, "/p", "s").state
    assert (state.run.agent, state.thread) == ("mine", [Prompt("p", "Été"), Text("t", "ab")])
    path.write_text(rows[0].replace('"version":1', '"version":2').replace('"cwd"', '"where"'))
    with pytest.raises(Refusal, match="written by a later version"):
        Writing(tmp_path, "/p", "s")


def test_a_file_is_kept_as_it_was_before_the_first_edit_that_succeeded(tmp_path):
    project = tmp_path / "project"
    project.mkdir()
    old, new, gone, raced, outside = (project / name for name in ("old", "new", "gone", "raced", "../out"))
    for path in (old, gone, raced, outside):
        path.write_text("first")
    writing = Writing(tmp_path, project)
    since = writing.now

    def write(path, text, **more):
        writing.call("Write", {"file_path": str(path)}, doing=lambda: path.write_text(text), **more)

    writing.prompt("go")
    write(old, "by the person, after a denial", failed=True)
    for path, text in ((old, "second"), (old, "third"), (new, "made"), (outside, "x"), (raced, "first")):
        write(path, text)
    writing.call("Patch", {"files": [{"path": "gone", "old": "f", "new": None}, 7]}, doing=gone.unlink)
    writing.end()
    assert writing.state.turns[0].files == (str(old), str(new), str(outside), str(raced), "gone")
    pairs = {pair.path: pair for pair in own_edits(project, writing.path, since)}
    assert pairs.pop("raced").before == UNKNOWN
    assert {name: [side and side.data for side in pair[1:]] for name, pair in pairs.items()} == {
        "old": [b"by the person, after a denial", b"third"],
        "new": [None, b"made"],
        "gone": [b"first", None],
    }
    assert list(own_edits(project, writing.path, since + 1)) == []
