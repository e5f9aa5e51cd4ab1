"""The list of runs, the keys, switching, and a run's life as the page shows it."""

import re
import shutil

import pytest
from playwright.sync_api import expect

from etabli.ops.scripted.environment import as_subscriber
from tests.support import transcripts
from tests.support.git import repository
from tests.support.page import bar, box, button, go_to, inbox, row, runs, say, thread, unfolded
from tests.support.scripts import ENDLESS, bash, hook, script, write
from tests.support.tab import texts
from tests.support.waiting import until


def named(tab, folder, title, **choices):
    """A run that nothing watches."""
    run = tab.call("open", folder=str(folder), **choices)["run"]
    tab.call("set_title", run=run, title=title)
    return run


def listed(tab, run):
    return next(each for each in tab.call("list_runs", which="all") if each["run"] == run)


def heading(page):
    return page.get_by_role("heading", level=1)


def test_the_list_tells_what_each_run_needs_and_keys_lead_there_from_the_message_box(service, tab, visit):
    project = repository(service, {"a": "one\n"})
    done = named(tab, project, "Sand the top", mode="acceptEdits", worktree="sanding")
    asking, idle = named(tab, service.folder("attic"), "Oil the hinge"), named(tab, project, "Café table")
    page = visit(f"/?run={idle}")
    tab.send(done, script(write("b", "1\n2\n3\n"), {"text": "Sanded"}))
    tab.send(asking, script(bash("touch oiled")))
    expect(page.locator(".repository")).to_have_text(["attic", "project"])
    expect(runs(page)).to_contain_text(["Oil the hinge", "Café table", "Sand the top"])
    expect(row(page, "Oil")).to_contain_text("Waiting for you · Bash: touch oiled")
    expect(row(page, "Sand")).to_have_accessible_name(re.compile("unread.*Done [+]3 \N{MINUS SIGN}0"))

    box(page).fill("half a thought")
    for key, title in (("U", "Oil"), ("U", "Sand"), ("ArrowDown", "Oil"), ("L", "Sand"), ("Digit2", "Café")):
        page.keyboard.press(f"Alt+Shift+{key}")
        expect(heading(page)).to_contain_text(title)
        expect(page).to_have_title(re.compile(title))
    expect(box(page)).to_be_focused()
    expect(box(page)).to_have_value("half a thought")
    until(lambda: not listed(tab, done)["unread"])

    page.keyboard.press("Alt+Shift+F")
    page.keyboard.type("TOP sand")
    expect(runs(page)).to_contain_text(["Sand the top"])
    expect(runs(page)).to_have_count(1)
    page.keyboard.press("Enter")
    heading(page).click()
    page.keyboard.type("<b>Wax</b> it\n")
    expect(row(page, "<b>Wax</b> it")).to_have_attribute("aria-current", "page")
    page.keyboard.press("Alt+Shift+O")
    expect(page.get_by_role("textbox", name="Folder")).to_have_value("~/project")

    tab.answer(tab.watch(asking))
    expect(inbox(page)).to_have_count(0)
    page.get_by_role("link", name="Inbox").click()
    expect(inbox(page).get_by_role("listitem")).to_contain_text(["Oil the hinge"])
    folder = page.get_by_role("textbox", name="Folder")
    assert inbox(page).bounding_box()["y"] < folder.bounding_box()["y"]
    button(page, "Dismiss").click()
    expect(page.get_by_text("Nothing needs you")).to_be_visible()

    # A question does not move the form that is being filled, and reading it does not settle it.
    folder.fill("~/attic")
    top = folder.bounding_box()["y"]
    tab.send(done, script({"text": "Wax or oil?"}))
    expect(inbox(page)).to_contain_text("Asked you")
    assert folder.bounding_box()["y"] == top
    row(page, "Wax").click()
    until(lambda: not listed(tab, done)["unread"])
    page.get_by_role("link", name="Inbox 1").click()
    button(page, "Dismiss").click()
    expect(inbox(page)).to_have_count(0)


def test_switching_loses_nothing_and_two_runs_can_be_side_by_side(service, tab, visit):
    transcripts.store(service, transcripts.chat(40))
    long = named(tab, service.project, "Long", resume=transcripts.SESSION)
    other = tab.watch(named(tab, service.project, "Other"))
    tab.turn(other, script(bash("echo planed")))
    page = visit(f"/?run={other}")
    unfolded(page, "echo planed")
    box(page).fill("for the other")
    row(page, "Long").click()
    read = page.get_by_text("Answer 20", exact=True)
    read.scroll_into_view_if_needed()
    expect(button(page, "Latest")).to_be_visible()
    top = read.bounding_box()["y"]

    # What comes while a run is off the screen is neither drawn there nor taken as seen.
    tab.turn(other, "meanwhile")
    expect(row(page, "Other")).to_have_accessible_name(re.compile("unread"))
    expect(page.locator("body")).not_to_contain_text("meanwhile")
    row(page, "Other").click()
    expect(thread(page).locator(".boundary.new ~ .answer")).to_have_text("echo: meanwhile")
    expect(page.locator(".tool[open]")).to_contain_text("planed")
    expect(box(page)).to_have_value("for the other")
    go_to(page, "Usage")
    page.keyboard.press("Alt+Shift+Digit2")
    expect(read).to_be_in_viewport()
    assert read.bounding_box()["y"] == top
    # Straight from the run to a screen that shows none.
    go_to(page, "Usage")
    expect(read).to_have_count(0)
    page.go_back()
    expect(read).to_be_in_viewport()
    assert read.bounding_box()["y"] == top

    row(page, "Other").hover()
    button(page, "Show side by side").click()
    second = page.locator(".pane.second")
    say(second, "on the right")
    expect(thread(second)).to_contain_text("echo: on the right")
    tab.call("move", run=other)
    page.reload()
    expect(second.get_by_role("group", name="View")).to_be_visible()
    button(second, "Close this side").click()
    expect(heading(page)).to_have_text("Long")
    assert long in page.url
    page.goto(f"{service.url}/?run={other}")
    expect(page.locator(".xterm-rows")).to_be_visible()
    assert service.json("ls")[-1]["run"] in page.url


def test_only_the_run_on_screen_is_kept_awake_and_a_message_wakes_the_other(instance, visit):
    tab = instance.start("--idle-timeout", 3).tab()
    page = visit()
    first = named(tab, instance.project, "First")
    row(page, "First").click()
    say(page, "hello")
    expect(bar(page)).to_contain_text("Done")
    second = named(tab, instance.project, "Second")
    row(page, "Second").click()
    expect(row(page, "First")).to_have_accessible_name(re.compile("Done asleep"))
    assert [each["run"] for each in tab.call("list_runs")] == [second]
    row(page, "First").click()
    expect(page.get_by_text("Your next message wakes it")).to_be_visible()
    button(page, "Plan").click()
    expect(button(page, "Plan")).to_have_attribute("aria-pressed", "true")
    assert listed(tab, first)["asleep"]
    say(page, "again")
    expect(thread(page)).to_contain_text("echo: again")
    assert first in page.url


def test_turns_that_a_power_cut_ended_say_what_they_asked_and_are_continued_in_one_click(service, tab, visit):
    cut = [tab.watch(named(tab, service.project, f"Board {n}")) for n in range(4)]
    for n, run in enumerate(cut):
        tab.send(run, script(bash(f"touch {n}")))
        tab.request(run)
        service.until_stored(tab.state(run))
    service.power_cut()
    tab = service.start().tab()
    page = visit(f"/?run={cut[0]}")
    expect(page.get_by_role("region", name="Interrupted")).to_contain_text("touch 0")
    expect(page.locator("body")).not_to_contain_text("Failed")
    assert tab.call("list_runs") == []
    button(page, "Continue").click()
    expect(page.get_by_text("3 runs cut short")).to_be_visible()
    page.get_by_role("link", name="Inbox").click()
    button(inbox(page).get_by_role("listitem").filter(has_text="Board 3"), "Dismiss").click()
    expect(page.get_by_text("2 runs cut short")).to_be_visible()
    button(page, "Continue all").click()
    for run in cut[:3]:
        tab.wait(tab.watch(run), lambda state: "Continue where you left off." in texts(state, "prompt"))
    assert listed(tab, cut[3])["asleep"]
    assert list(service.project.iterdir()) == []


def test_a_run_says_what_it_waits_for_and_what_can_be_done_when_it_cannot_wake(instance, visit):
    instance.env = as_subscriber(instance.env)
    tab = instance.start("--max-sessions", 1).tab()
    run = named(tab, instance.folder("old"), "Limited")
    page = visit(f"/?run={run}")
    say(page, script({"limit": 7000}))
    expect(page.get_by_role("region", name="Usage limit")).to_contain_text(re.compile(r"resets at .*in 1\sh"))

    session = tab.call("stop", run=run)["session"]
    shutil.rmtree(instance.home / "old")
    button(page, "Resume").click()
    expect(bar(page)).to_contain_text("Cannot wake")
    instance.transcript(session).unlink()
    instance.settings({"hooks": hook("Stop", "./ship.sh")}, instance.project)
    page.get_by_role("textbox", name="Folder").fill("~/project")
    button(page, "Resume").click()
    button(page, "Start a new session").click()
    expect(page.get_by_role("dialog")).to_contain_text("./ship.sh")
    button(page, "Trust and open").click()
    expect(box(page)).to_be_visible()
    assert [(each["run"], each["cwd"]) for each in tab.call("list_runs")] == [(run, str(instance.project))]

    tab.send(run, script(ENDLESS))
    late = tab.call("start", folder=str(instance.folder("late")), text="my turn")["run"]
    expect(row(page, "my turn")).to_contain_text("Waiting for a place · next")
    row(page, "my turn").click()
    expect(bar(page)).to_contain_text("Waiting for a place")
    tab.call("stop", run=run)
    expect(thread(page)).to_contain_text("echo: my turn")
    assert late in page.url


@pytest.mark.new_service
def test_on_a_phone_the_list_is_home_and_archiving_asks_first_and_can_be_undone(service, tab, visit):
    run = named(tab, service.project, "Glue up")
    tab.send(run, script(ENDLESS))
    page = visit(phone=True)
    row(page, "Glue up").tap()
    box(page).fill("unsent")
    for control in (page.get_by_role("link", name="All runs"), button(page, "Details")):
        assert control.bounding_box()["y"] > 700
    assert button(page, "Stop").bounding_box()["y"] < 50
    button(page, "Stop").tap()
    expect(page.get_by_role("dialog").get_by_role("listitem")).to_contain_text(["at work", "draft"])
    button(page, "Cancel").tap()
    assert listed(tab, run)["state"] == "working"

    def archive():
        button(page, "More").tap()
        button(page, "Archive").tap()
        button(page.get_by_role("dialog"), "Archive").tap()
        expect(page.get_by_text("Your runs will be listed here")).to_be_attached()

    archive()
    button(page, "Undo").tap()
    expect(box(page)).to_have_value("unsent")
    archive()
    go_to(page, "History")
    page.get_by_role("link", name="Archived").tap()
    page.reload()
    button(page, "Bring back").tap()
    expect(page.get_by_text("Nothing is archived")).to_be_visible()
    page.get_by_role("link", name="All runs").tap()
    expect(runs(page)).to_contain_text(["Glue up"])

    for title in ("Clamp", "Plane"):
        asker = tab.watch(named(tab, service.project, title))
        tab.send(asker, script(bash(f"touch {title}")))
        tab.request(asker)
    expect(button(page, "Allow")).to_have_count(2)
    page.reload()
    expect(row(page, "Plane")).to_be_in_viewport()
    button(page, "Show the 2 requests").tap()
    expect(inbox(page).locator(".target")).to_have_text(["touch Clamp", "touch Plane"])

    go_to(page, "Settings")
    button(page, "Dark").tap()
    page.reload()
    expect(page.locator("body")).to_have_css("background-color", "rgb(22, 22, 21)")


def test_a_small_window_cuts_neither_the_bar_s_names_nor_the_message_box_s_hint(service, tab, visit):
    run = tab.open(repository(service, {"a": "one\n"}), worktree="fix/round-prices")
    tab.call("set_title", run=run, title="Round the prices")
    page = visit(f"/?run={run}", viewport={"width": 1024, "height": 768})
    names = bar(page).locator(".identity .ellipsis")
    expect(names).to_have_text(["Round the prices", "fix/round-prices", "project"])
    assert names.evaluate_all("all => all.every((name) => name.scrollWidth <= name.clientWidth)")
    button(bar(page), "More").click()
    expect(button(page, "Limits")).to_be_visible()
    page.keyboard.press("Escape")

    page.set_viewport_size({"width": 1280, "height": 768})
    button(page, "Files").click()
    expect(box(page)).to_have_attribute("placeholder", "Write to Claude")
