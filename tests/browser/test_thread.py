import re

from playwright.sync_api import expect

from tests.support import transcripts
from tests.support.images import png
from tests.support.page import bar, button, card, saved, say, thread, unfolded
from tests.support.scripts import ALLOW_BASH, ENDLESS, agent, bash, gate, hook, question, script, tool, write
from tests.support.transcripts import assistant, call, result, user
from tests.support.waiting import until


def test_each_common_tool_has_its_card_and_the_rest_a_plain_one(service, page):
    service.settings({"permissions": {"allow": ["Bash", "Edit"]}})
    code, picture = service.project / "a.py", service.project / "b.png"
    code.write_text("def one():\n\n    return 1\n")
    picture.write_bytes(png(84, 28))
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    say(
        page,
        script(
            {"think": "Let me ponder", **tool("Read", file_path=str(code))},
            tool("Edit", file_path=str(code), old_string="return 1", new_string="return 2"),
            bash(r"printf '\033[31mred\033[0m plain'"),
            tool("Read", file_path=str(picture)),
            tool("Unheard", depth=3),
            {"text": "| a |\n|---|\n| b |\n\n```js\nconst done = true;\n```"},
        ),
    )
    expect(thread(page).get_by_role("cell", name="b")).to_be_visible()
    expect(page.locator(".answer .hljs-keyword")).to_have_text("const")
    button(page.locator(".answer"), "Copy").click()
    assert page.evaluate("navigator.clipboard.readText()") == "const done = true;"
    expect(page.locator(".answer.note")).to_have_text("Let me ponder")
    expect(card(page, "Edit").locator(".diff > div")).to_have_text(["-return 1", "+return 2"])
    expect(card(page, "b.png").locator("figcaption")).to_contain_text("84\u00d728 · 3 tokens")
    expect(unfolded(page, "printf").locator(".ansi-red")).to_have_text("red")
    expect(unfolded(page, "Unheard")).to_contain_text(re.compile("depth3.*No such tool"))
    read = unfolded(page, re.compile(r"Read\s*a.py"))
    expect(read.locator(".line-numbers")).to_have_text("1 2 3")
    expect(read.locator(".hljs-title")).to_have_text("one")


def test_a_summary_of_reasoning_stays_folded(service, page):
    service.settings({"showThinkingSummaries": True})
    say(page, script({"think": "Let me ponder", "text": "Done"}))
    expect(page.locator(".answer")).to_have_text(["Done"])
    expect(page.locator(".reasoning")).to_have_text("Reasoning")
    page.get_by_text("Reasoning").click()
    expect(page.locator(".reasoning")).to_contain_text("Let me ponder")


def test_a_rarer_language_is_coloured_too_and_an_unknown_one_stays_plain(page):
    say(page, script({"text": "```rs\nfn main() {}\n```\n\n```unheard\nfn other() {}\n```"}))
    expect(page.locator(".answer code")).to_have_text(["fn main() {}", "fn other() {}"])
    expect(page.locator(".answer .hljs-keyword")).to_have_text(["fn"])


def test_the_tools_of_older_clis_and_misshapen_calls_are_drawn_too(service, visit):
    calls = [
        ("Grep", {"pattern": "saw"}, "/work/tools.py:12:a saw"),
        ("MultiEdit", {"file_path": "/work/a", "edits": [{"old_string": "x", "new_string": "y"}] * 2}, "ok"),
        ("TodoWrite", {"todos": [{"content": "Glue it", "status": "completed"}]}, "ok"),
        ("WebFetch", {"url": "https://example.com"}, "It is **oak**"),
        *(
            (name, {"questions": 1, "todos": [None], "edits": 2, "plan": {}}, "odd")
            for name in ("AskUserQuestion", "TodoWrite", "MultiEdit", "ExitPlanMode", "Read", "Bash", "Task")
        ),
    ]
    rows = [user("r-1", None, "Go")]
    for n, (name, input, output) in enumerate(calls):
        rows += [
            assistant(f"c{n}", f"r{n - 1}", call(f"t{n}", name, **input)),
            result(f"r{n}", f"c{n}", f"t{n}", output),
        ]
    transcripts.store(service, [*rows, b'{"cut', user("last", rows[-1]["uuid"], "After the damage")])
    page = visit(f"/replay/{transcripts.SESSION}")
    expect(thread(page)).to_contain_text(re.compile("damaged line.*After the damage"))
    button(page, "1 page fetched, 1 task update").click()
    expect(page.locator(".turn-end")).to_contain_text("1 file changed")
    while (folded := page.locator(".tool:not([open]) > summary")).count():
        folded.first.click()
    expect(card(page, "Grep")).to_contain_text("tools.py:12 a saw")
    expect(page.locator(".diff")).to_have_text(["-x+y"] * 2)
    expect(page.locator(".tasks .done")).to_contain_text("Glue it")
    expect(card(page, "WebFetch").locator(".prose strong")).to_have_text("oak")
    expect(card(page, "Agent")).to_contain_text("odd")


def test_a_subagent_has_its_own_track_live_and_in_replay_and_the_activity_line_times_it(service, page):
    service.settings(ALLOW_BASH)
    button(page, "Follow live").click()
    say(
        page,
        script(agent({"text": "Digging", **bash(gate("theirs"))}, {"text": "Found"}), bash(gate("ours"))),
    )
    track = page.get_by_role("region", name="Track: Look around")
    expect(track).to_contain_text("Digging")
    expect(page.locator(".activity")).to_contain_text(re.compile(r"Bash 0:(?!00).*Subagent: Look around 0:"))
    expect(page.locator("[role=log] > .answer")).to_have_count(0)
    for name in ("ours", "theirs"):
        (service.project / name).touch()
    expect(page.locator(".notice")).to_contain_text("Look around")
    expect(track).to_have_count(0)
    page.get_by_role("link", name="Replay").click()
    unfolded(page, "Look around")
    expect(track.locator(".answer")).to_have_text(["Digging", "Found"])
    assert "> Found" in saved(page, button(page, "Export"))


def test_the_activity_line_tells_each_phase(page):
    activity = page.locator(".activity")
    for step, phase in (
        ({"sleep": 100}, "Requesting"),
        (ENDLESS, "Writing"),
        ({"status": 529}, "Retrying .* 529"),
    ):
        say(page, script(step))
        expect(activity).to_contain_text(re.compile(phase))
        button(page, "Interrupt").click()
        expect(activity).to_have_count(0)


def test_the_thread_is_the_same_live_after_a_reload_after_a_resume_and_in_replay(service, page, tab, run):
    hooks = hook("SessionStart", "echo Welcome") | hook("PreToolUse", "echo Watched") | hook("Stop", "true")
    service.settings(ALLOW_BASH | {"hooks": hooks})
    (service.project / "a").write_text("é")
    reads = [tool("Read", file_path=str(service.project / name)) for name in ("a", "missing")]
    tab.turn(
        run,
        "See @a " + script({"think": "Hm", "text": "Both", "tools": reads}),
        images=[tab.upload(png(9, 9))],
    )
    for step, answer in (
        (write(service.project / "b"), {"decision": "deny"}),
        (
            tool("AskUserQuestion", questions=[question("Wood?", "Wood", "Oak", "Ash")]),
            {"answers": {"Wood?": "Ash"}},
        ),
    ):
        prompt = tab.send(run, script(step))
        tab.answer(run, **answer)
        tab.finish(run, prompt)
    for name, step in (("one", bash(gate("one"), run_in_background=True)), ("two", agent(bash(gate("two"))))):
        tab.turn(run, script(step))
        (service.project / name).touch()
        tab.wait(run, lambda state: state["last_turn"]["prompt"] is None and state["run"]["state"] == "ready")
    tab.turn(run, "/compact")
    say(page, script(ENDLESS))
    expect(thread(page)).to_contain_text("<3:")
    button(page, "Interrupt").click()
    expect(bar(page)).to_contain_text("Interrupted")
    session = tab.turn(run, "/model sonnet")["run"]["session"]
    stored = until(
        lambda: (items := tab.call("replay", session=session)["thread"]) == tab.state(run)["thread"] and items
    )
    codes = {item.get("code") for item in stored}
    assert codes == {None, "hook", "attachment", "task", "compacted", "output", "interrupted"}

    def drawn():
        expect(thread(page).locator("> :not(.between-items)")).to_have_count(len(stored))
        expect(thread(page)).to_contain_text("Set model")
        # An image is measured only once it has been in view.
        return [
            re.sub(r" · 9.9 · 1 token", "", text) for text in thread(page).locator("> *").all_text_contents()
        ]

    live = drawn()
    page.reload()
    assert drawn() == live
    button(page, "Stop").click()
    button(page, "Resume").click()
    expect(bar(page)).to_contain_text("resumed")
    assert drawn() == live
    page.get_by_role("link", name="Replay").click()
    expect(button(page, "Export")).to_be_visible()
    assert drawn() == live


def test_a_result_too_long_for_the_thread_is_read_in_parts_and_saved_whole(service, page):
    service.settings(ALLOW_BASH)
    say(page, script(bash("seq 100000")))
    expect(thread(page)).to_contain_text("RESULT")
    output = unfolded(page, "seq").locator(".output")
    button(page, "Read the whole result").click()
    expect(output).to_contain_text(re.compile(r"^1\n2\n.*\n12000\n", re.DOTALL))
    button(page, "End").click()
    expect(output).to_contain_text(re.compile(r"\n100000\n?$"))
    assert saved(page, button(page, "Save as a file")).split() == [str(n) for n in range(1, 100_001)]


def test_what_a_reader_unfolds_stays_where_it_was(service, page):
    (service.project / "a").write_text("line\n" * 50)
    say(page, script({"stream": 300, **tool("Read", file_path=str(service.project / "a"))}, {"text": "End"}))
    expect(page.get_by_text("End", exact=True)).to_be_in_viewport()
    # This line comes after the run is done, and moves the thread once more.
    expect(page.locator(".turn-end")).to_be_in_viewport(ratio=1)
    top = card(page, "Read").bounding_box()["y"]
    expect(unfolded(page, "Read").locator(".line-numbers")).to_be_visible()
    expect(button(page, "Latest")).to_be_visible()
    assert card(page, "Read").bounding_box()["y"] == top


def test_replay_opens_at_its_end_pages_back_and_names_a_session_that_is_not_there(service, visit):
    transcripts.store(service, transcripts.chat(150))
    page = visit(f"/replay/{transcripts.SESSION}")
    expect(page.get_by_text("Answer 149")).to_be_in_viewport()
    button(page, "Show earlier").click()
    expect(page.locator(".prompt")).to_have_count(150)
    assert saved(page, button(page, "Export")).count("## You") == 150
    expect(visit("/replay/nowhere").get_by_text("no transcript for the session nowhere")).to_be_visible()
