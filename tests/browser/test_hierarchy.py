"""What folds in a thread, what never does, and what tells where turns and news begin and end."""

import re

from playwright.sync_api import expect

from tests.support.page import button, card, say, thread
from tests.support.scripts import ALLOW_BASH, bash, gate, script, tool, write


def read(path):
    return tool("Read", file_path=str(path))


def test_routine_calls_fold_and_turns_are_summed_up_alike_live_asleep_and_replayed(
    service, tab, run, page, visit
):
    service.settings(ALLOW_BASH)
    for name in "abc":
        (service.project / name).write_text(f"inside {name}\n")
    (outside := service.home / "outside").write_text("private\n")
    a, b, c, missing = (read(service.project / name) for name in ("a", "b", "c", "missing"))
    task = tool("TaskCreate", subject="Sand it", description="Finely")
    background = bash(gate("go"), run_in_background=True, description="Dry")
    long = write(service.project / "d", "line\n" * 30)
    steps = ({"tools": [a, b]}, task, missing, c, read(outside), long, background)
    say(page, script(*steps, {"text": "Done"}))
    expect(card(page, "outside")).to_contain_text("waits for you")
    tab.answer(run)
    expect(card(page, "Write")).to_contain_text("waits for you")
    tab.answer(run)
    expect(page.locator(".turn-end")).to_have_text(re.compile(r"\d\ss \$\d\.\d\d\s+1 file changed d"))
    (service.project / "go").touch()
    expect(page.locator(".cause")).to_contain_text(re.compile("Woken by background work.*Dry"))
    expect(page.locator(".turn-end")).to_have_count(2)

    session = tab.call("show", run=run)["run"]["session"]
    replay = visit(f"/replay/{session}")
    ends = page.locator(".turn-end").all_text_contents()

    def each_view():
        yield from (page, replay)
        service.run("sleep", run)
        yield visit(f"/?run={run}")

    for each in each_view():
        expect(each.locator(".turn-end")).to_have_text(ends)
        expect(each.locator(".cause")).to_contain_text("Dry")
        stretch = button(each, re.compile("^2 files read, 1 task update"))
        expect(stretch).to_contain_text("a, b")
        expect(each.locator(".tool strong")).to_have_text(["Read", "Read", "Read", "Write", "Bash"])
        expect(card(each, "missing")).to_contain_text("error")
        expect(card(each, "30 lines").locator(".diff > .added")).to_have_count(12)
        button(each, "Show more (18 lines left)").click()
        expect(card(each, "30 lines").locator(".diff > .added")).to_have_count(30)
        stretch.click()
        expect(each.locator(".in-stretch .tool")).to_have_count(3)

    assert service.json("ls") == []
    second = [item for item in tab.call("show", run=run)["thread"] if item["kind"] == "tool"][1]
    replay.goto(f"{service.url}/replay/{session}?item={second['id']}")
    expect(replay.locator(".found")).to_contain_text("inside b")


def test_the_thread_marks_what_is_new_and_opens_there_only_if_it_is_taller_than_the_screen(tab, run, visit):
    def leave_after(text):
        seen = tab.call("show", run=run)["thread"][-1]["id"]
        tab.call("mark_seen", run=run, item=seen)
        tab.turn(run, script({"text": text}))
        return visit(f"/?run={run}")

    tab.turn(run, script({"text": "Old.\n\n" * 60}))
    page = leave_after("Short news")
    expect(page.locator(".boundary.new + .prompt")).to_contain_text("Short news")
    expect(page.locator(".answer").last).to_be_in_viewport()
    expect(button(page, "Latest")).to_have_count(0)
    page.close()

    page = leave_after("Long news.\n\n" * 60 + "The end")
    expect(page.locator(".boundary.new")).to_be_in_viewport()
    expect(button(page, "Latest")).to_be_visible()
    expect(thread(page).get_by_text("The end", exact=True)).not_to_be_in_viewport()
