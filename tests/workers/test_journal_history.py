"""The sessions of other agents, in all that history does."""

import base64
import shutil
from unittest import mock

import pytest

from etabli.protocol.commands import CheckHistory, Search, Usage
from etabli.protocol.limits import TOOL_TEXT_CHARS
from etabli.protocol.thread import ImageData
from etabli.workers.drivers.acp.journal.lines import Tokens
from etabli.workers.helpers.history.export import export
from etabli.workers.helpers.history.report import report
from etabli.workers.helpers.index import scan
from etabli.workers.helpers.index.history_index import HistoryIndex
from etabli.workers.state import events
from tests.support import fake_agent
from tests.support.journals import SESSION, Writing
from tests.support.transcripts import store, user
from tests.support.waiting import until


@pytest.fixture
def writing(instance):
    instance.state.mkdir(0o700, parents=True, exist_ok=True)
    return Writing(instance.state, instance.project)


def found(ask, text):
    return [(match.agent, match.item, match.kind) for match in ask(Search(text)).matches]


def test_a_search_finds_what_was_streamed_across_scans_and_what_a_kill_left_unfinished(writing, ask):
    prompt = writing.prompt("Où est le rabot ?")
    text = writing.say("Under the work", finishes=False)
    call = writing.call("Bash", {"command": "find drawer"}, None)
    assert found(ask, "ou rabot") == [("codex", prompt, "prompt")]
    assert (found(ask, "under"), found(ask, "drawer")) == (
        [("codex", text, "text")],
        [("codex", call, "tool")],
    )
    writing.apply([events.TextAppended(text, "bench."), events.ItemUpdated(text, {"streaming": False})])
    writing.apply(events.ItemUpdated(call, {"result": "start " + "noise " * 900 + "\x1b[1mchisel"}))
    with writing.path.open("ab") as file:
        file.write(b'{"line":"added","item":{"ki')
    with mock.patch.object(scan, "_BYTES_BETWEEN_PAUSES", 1):
        assert found(ask, '"under the workbench"') == found(ask, "under") == [("codex", text, "text")]
    assert (found(ask, "chisel"), ask(CheckHistory()).counts) == ([("codex", call, "result")], {})
    writing.turn("after the crash", "mallet")
    assert (len(found(ask, "mallet")), ask(CheckHistory()).counts) == (1, {"damaged": 1})
    writing.path.unlink()
    assert found(ask, "mallet") == []


def test_a_cost_that_was_not_reported_is_unknown_and_no_total_hides_it(instance, writing, ask):
    writing.turn("no cost", "a", tokens=Tokens(input=1_000_000, output=10))
    writing.turn("nothing told", "b")
    other = Writing(instance.state, instance.project, "other", "opencode", "sonnet")
    other.turn("told late", "c", tokens=Tokens(output=5, cache_read=2**70))
    ask(Usage())
    other.apply(events.Reported(cost=0.25))
    other.prompt("cut by a kill")
    usage = ask(Usage())
    assert (usage.messages, usage.unpriced_messages, usage.cost, usage.output_tokens) == (4, 3, 0.25, 15)
    shares = [(each.name, each.cost, each.unpriced_messages) for each in usage.agents]
    assert shares == [("codex", None, 2), ("opencode", 0.25, 1)]
    config = instance.home / "prices.toml"
    config.write_text('[prices."gpt-5.5"]\ninput = 2\noutput = 0\n[prices.sonnet]\ninput = 9\noutput = 9\n')
    index = HistoryIndex(instance.state, config)
    codex, opencode = index.answer_in_full(Usage(), lambda _: None).agents
    index.close()
    assert (codex.cost, codex.unpriced_messages) == (pytest.approx(2), 1)
    assert (opencode.cost, opencode.unpriced_messages) == (0.25, 1)


def test_the_report_tells_where_the_time_went(writing):
    writing.prompt("go")
    writing.now += 2
    writing.call("Bash", {"command": "make"}, "ok", seconds=5)
    failed = writing.call("Bash", {"command": "make test"}, "no rule", failed=True, seconds=1)
    writing.end(Tokens(output=7))
    writing.now += 30
    writing.prompt("again")
    writing.call("Read", {"file_path": "a"}, None)
    told = report(writing.path)
    assert (told.agent, told.prompts, told.main.output_tokens, told.main.cost) == ("codex", 2, 7, None)
    assert told.seconds == pytest.approx({"model": 2, "tools": 6, "person": 30})
    uses = [(use.tool, use.calls, round(use.seconds), use.last_failed_call) for use in told.tools]
    assert uses == [("Bash", 2, 6, failed), ("Read", 1, 0, None)]


def test_an_export_draws_changes_as_diffs_and_tasks_as_a_checklist(tmp_path):
    writing = Writing(tmp_path, "/shop")
    writing.prompt("Round")
    tasks = [{"content": "Find *it*", "status": "completed"}, {"content": "Round", "status": "in_progress"}]
    writing.call("TodoWrite", {"todos": tasks}, '[{"content": "Find *it*"}]')
    writing.call("Edit", {"file_path": "a", "old_string": "x\n1\n", "new_string": "x\n2\n"}, "")
    files = [{"path": "b", "old": "gone\n", "new": None}, {"path": "c", "old": "y\n", "new": "y"}]
    writing.call("Patch", {"files": files}, "")
    writing.call("Patch", {"files": [{"path": "d", "mode": "755"}]}, "")
    writing.end()
    document = "".join(export(writing.path))
    assert "- [x] Find \\*it\\*\n- [ ] Round (in progress)\n" in document
    assert "```diff\n x\n-1\n+2\n```" in document
    assert "```diff\nDelete b\n-gone\nEdit c\n y\n-\n```" in document
    assert (document.count("```json"), '"mode": "755"' in document, "content" in document) == (1, True, False)


def test_a_journal_is_listed_replayed_exported_and_renamed_beside_a_transcript(service, tab):
    project, long = str(service.project), "é" * TOOL_TEXT_CHARS + "the end"
    transcript = store(service, [user("u", None, "Sand it", cwd=project)])
    writing = Writing(service.state, project)
    image = ImageData("image/png", base64.b64encode(b"\x89PNG").decode())
    prompt = writing.prompt("Plane the <b>board</b>", [image])
    call = writing.call("Bash", {"command": "plane"}, long)
    writing.say("Smooth", " now.")
    writing.end(total_cost=0.5)

    replay = tab.call("replay", session=SESSION)
    assert (replay["agent"], replay["cwd"], replay["turns"][0]["cost"]) == ("codex", project, 0.5)
    assert replay["thread"][0]["images"] == [{"media_type": "image/png", "bytes": 4}]
    assert tab.call("read_image", session=SESSION, item=prompt)["base64"] == image.base64
    assert tab.call("read_tool", session=SESSION, item=call, part="result")["text"] == long
    document = tab.call("export", session=SESSION)["text"]
    assert all(part in document for part in ("## Codex", "```sh\nplane", long, image.base64, "Smooth now."))
    assert tab.call("report_session", session=SESSION)["main"]["cost"] == 0.5

    assert tab.call("rename", session=SESSION, title="Raboté") == {"title": "Raboté"}
    latest = tab.call("describe_folder", folder=project)["sessions"]
    assert {each["title"] for each in latest} == {"Raboté", "Sand it"}
    until(lambda: tab.call("list_sessions", cwd=project)["sessions"] == latest)
    assert {each["session"]: each["agent"] for each in latest} == {
        SESSION: "codex",
        transcript.stem: "claude",
    }
    Writing(service.state, elsewhere := service.folder("elsewhere"), "later").turn("go", "done")
    assert set(tab.call("recent_projects")) == {project, str(elsewhere)}

    assert f"{project}  Codex" in service.run("search", "rabote")
    assert ["Codex", *["unknown"] * 4, "$0.50+"] in map(str.split, service.run("usage").splitlines())
    assert service.run("replay", SESSION, "--markdown").endswith(document.partition("\n")[2].strip())
    copy = shutil.copy(writing.path, service.home / "copy.jsonl")
    printed = service.json("replay", str(copy))
    assert (printed["agent"], printed["session"], len(printed["thread"])) == ("codex", SESSION, 3)


@pytest.mark.new_service
def test_a_session_that_no_run_names_is_resumed_on_its_own_agent_with_its_edits_in_changes(service, tab):
    fake_agent.configure(service, "mine")
    folder = service.folder("outside-git")
    Writing(service.state, folder, agent="mine").turn("Plane it", "Smooth")
    run = tab.open(folder, resume=SESSION)
    (folder / "a").write_text("oak\n")
    diff = {"type": "diff", "path": str(folder / "a"), "oldText": "oak", "newText": "ash"}
    edit = {"toolCallId": "1", "title": "Edit", "kind": "edit", "content": [diff]}
    prompt = tab.send(run, fake_agent.do({"ask": [edit]}))
    tab.request(run)
    (folder / "a").write_text("ash\nelm\n")  # The fake agent writes nothing itself.
    tab.answer(run)
    tab.wait(run, lambda state: any(each["renewed"] for each in state["requests"]))
    tab.answer(run)
    state = tab.finish(run, prompt)
    assert (state["run"]["agent"], state["thread"][1]["text"]) == ("mine", "Smooth")
    assert tab.call("replay", session=SESSION)["thread"] == state["thread"]
    assert ["a", "modified", "2", "1"] in map(str.split, service.run("changes", run).splitlines())
