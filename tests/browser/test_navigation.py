"""Back finds a screen as it was left, and the keyboard alone gets everywhere."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.page import box, button, go_to, row, runs, thread
from tests.support.transcripts import SESSION, assistant, chat, store, user
from tests.support.waiting import until


def store_projects(service, count):
    for n in range(count):
        facts = {"cwd": f"/work/bench-{n:02}", "timestamp": "2026-03-01T12:00:00Z"}
        answer = assistant(f"a{n}", "u", "Done", None, 1000 - n, "claude-sonnet-4-5", **facts)
        store(service, [user("u", None, f"Work {n}", **facts), answer], f"session-{n}", f"folder-{n}")


def store_sessions(service, count):
    for n in range(count):
        store(service, [user("u", None, f"Plane board {n}")], f"session-{n}")


def rows(page):
    return page.get_by_role("main").get_by_role("listitem")


def heading(page):
    return page.get_by_role("heading", level=1)


def there_and_back(page, link, arrived):
    """Follows the link and comes back. It is then where it was on the screen, and has the focus."""
    link.scroll_into_view_if_needed()
    assert page.get_by_role("main").evaluate("it => it.scrollTop") > 0
    top = link.bounding_box()["y"]
    link.click()
    expect(arrived).to_be_visible()
    page.go_back()
    expect(link).to_be_focused()
    until(lambda: link.bounding_box()["y"] == pytest.approx(top, abs=1))


def test_back_keeps_the_period_the_measure_the_filter_and_the_scroll(service, visit):
    store_projects(service, 30)
    page = visit("/usage")
    button(page, re.compile("^Output")).click()
    button(page, re.compile("^Show more")).click()
    there_and_back(page, page.get_by_role("link", name="bench-27"), page.get_by_text("Work 27"))
    expect(button(page, re.compile("^Output"))).to_have_attribute("aria-pressed", "true")
    button(page, "7 days").click()
    go_to(page, "History")
    page.get_by_role("main").get_by_role("searchbox").fill("bench")
    there_and_back(page, rows(page).nth(25).get_by_role("link"), page.get_by_text(re.compile(r"^Work \d")))
    expect(page.get_by_role("main").get_by_role("searchbox")).to_have_value("bench")
    page.go_back()
    page.reload()
    expect(button(page, "7 days")).to_have_attribute("aria-pressed", "true")
    go_to(page, "History")
    expect(page.get_by_role("main").get_by_role("searchbox")).to_have_value("")


def test_back_keeps_more_sessions_and_more_matches(service, visit):
    store_sessions(service, 70)
    page = visit("/projects?cwd=/work")
    expect(button(page, "Show more (20 left)")).to_be_visible()
    button(page, "Show more (20 left)").click()
    there_and_back(page, rows(page).nth(65).get_by_role("link").first, thread(page))
    page.goto(f"{service.url}/search?q=plane")
    button(page, "Show more").click()
    there_and_back(page, rows(page).nth(60).get_by_role("link"), page.locator(".found"))
    expect(rows(page)).to_have_count(70)


def test_back_returns_to_the_line_that_was_being_read_pages_before_the_end(service, visit):
    store(service, chat(260))
    page = visit(f"/replay/{SESSION}")
    button(page, "Show earlier").click()
    read = page.get_by_text("Answer 100", exact=True)
    read.scroll_into_view_if_needed()
    top = read.bounding_box()["y"]
    page.get_by_role("link", name="Where its time and tokens went").click()
    expect(page.get_by_role("region", name="Where the time went")).to_be_visible()
    page.go_back()
    assert read.bounding_box()["y"] == pytest.approx(top, abs=1)


def test_a_list_is_one_tab_stop_and_the_focus_follows_each_screen(service, visit):
    store_sessions(service, 3)
    page = visit()
    expect(page.get_by_role("textbox", name="Folder")).to_be_focused()

    def press(keys, focused):
        for key in keys.split():
            page.keyboard.press(key)
        expect(focused).to_be_focused()

    page.get_by_role("link", name="History").press("Enter")
    expect(heading(page)).to_be_focused()
    expect(rows(page)).to_have_count(1)
    press("Tab Enter", page.get_by_role("heading", name="work"))
    expect(rows(page)).to_have_count(3)
    first, second, last = rows(page).all()
    press("Tab Tab Tab", first.get_by_role("link").first)
    press("ArrowUp ArrowDown", second.get_by_role("link").first)
    press("ArrowRight End", button(last, "Rename"))
    press("Home", button(first, "Rename"))
    press("Enter", page.get_by_role("textbox", name="Name"))
    press("Escape", button(first, "Rename"))
    press("ArrowLeft Enter", page.locator(".bar h1"))
    expect(thread(page)).to_contain_text("Plane board")
    page.go_back()
    expect(first.get_by_role("link").first).to_be_focused()


def test_the_focus_goes_to_a_runs_box_or_else_its_heading_and_outlives_an_archived_row(
    service, tab, run, visit
):
    for name in ("shed", "yard"):
        tab.call("stop", run=tab.open(service.folder(name)))
    page = visit()
    expect(page.get_by_role("textbox", name="Folder")).to_be_focused()
    runs(page).first.focus()
    for key in ("End", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(runs(page)).to_have_text([re.compile("^project"), re.compile("^shed")])
    expect(row(page, "shed")).to_be_focused()
    page.keyboard.press("Enter")
    expect(button(page, "Resume")).to_be_visible()
    expect(heading(page)).to_be_focused()
    row(page, "project").press("Enter")
    expect(box(page)).to_be_focused()


def test_the_palette_goes_anywhere_from_anywhere(service, page):
    store(service, chat(1, cwd="/work/étagère"))
    box(page).fill("draft")

    def summon(text, first):
        page.keyboard.press("Control+k")
        page.keyboard.type(text)
        expect(page.get_by_role("dialog").get_by_role("option").first).to_contain_text(first)
        page.keyboard.press("Enter")

    summon("usa", "Usage")
    expect(page).to_have_title("Usage · Établi")
    summon("etag", "/work/étagère")
    expect(page.get_by_role("heading", level=1)).to_have_text("étagère")
    summon("answer 0", "Search all sessions")
    expect(page.get_by_role("main").get_by_role("searchbox")).to_be_focused()
    expect(page.locator("mark")).to_have_text(["Answer", "0"])
    summon("proj", "projectRun")
    expect(box(page)).to_have_value("draft")
