"""Projects and their sessions, those of other programs, usage and search."""

import json
import re

import pytest
from playwright.sync_api import expect

from etabli.workers.drivers.acp.journal.lines import Tokens
from tests.support import transcripts
from tests.support.journals import Writing
from tests.support.page import bar, button, go_to, thread
from tests.support.scripts import script, write
from tests.support.transcripts import assistant, chat, store, user


def test_projects_follow_changes_and_a_session_is_renamed_and_resumed(service, visit, tab, run):
    page = visit()
    go_to(page, "History")
    expect(page.get_by_text("No project yet")).to_be_visible()
    session = tab.turn(run, "Plane the top")["run"]["session"]
    tab.call("stop", run=run)
    store(service, chat(1, cwd="/gone/été"))
    rows = page.get_by_role("main").get_by_role("listitem")
    expect(rows).to_contain_text([re.compile("été folder gone"), re.compile(r"project.*1 session · .*kB")])
    page.get_by_role("main").get_by_role("searchbox").fill("ETE")
    expect(rows).to_have_count(1)
    page.get_by_role("main").get_by_role("searchbox").fill("")
    rows.last.click()
    button(page, "Rename").click()
    page.keyboard.type("<b>Bench top\n")
    expect(rows).to_contain_text(["<b>Bench top"])
    button(page, "Resume").click()
    expect(thread(page)).to_contain_text("echo: Plane the top")
    assert [(each["session"], each["title"]) for each in service.json("ls")] == [(session, "<b>Bench top")]


def test_another_clis_session_is_listed_with_what_it_waits_for_and_watched_without_a_write(
    service, visit, tab, run, other_service
):
    tab.turn(run, "ours")
    elsewhere = other_service.tab()
    theirs = elsewhere.open(service.project)
    session = elsewhere.turn(theirs, "theirs")["run"]["session"]
    ghost = {"pid": service.process.pid, "procStart": "1", "sessionId": "x", "cwd": "/work"}
    (service.claude / "sessions" / f"{service.process.pid}.json").write_text(json.dumps(ghost))
    page = visit("/active")
    rows = page.get_by_role("main").get_by_role("listitem")
    expect(rows).to_have_text([re.compile("project theirs.*Idle")])
    expect(page.get_by_text("1 ghost")).to_be_visible()
    elsewhere.send(theirs, script({"text": "Shall I?", **write(service.project / "a")}))
    expect(rows).to_contain_text(["Waits for a permission"])
    page.get_by_role("link", name="Watch").click()
    expect(bar(page)).to_contain_text("Waits for a permission")
    elsewhere.answer(theirs)
    expect(thread(page)).to_contain_text("RESULT")
    elsewhere.call("stop", run=theirs)
    before = service.transcript(session).stat()
    page.reload()
    expect(thread(page)).to_contain_text("RESULT")
    assert service.transcript(session).stat().st_mtime_ns == before.st_mtime_ns


def test_a_watcher_is_led_to_the_session_that_follows_a_clear(service, visit, other_service):
    elsewhere = other_service.tab()
    theirs = elsewhere.open(service.project)
    page = visit(f"/replay/{elsewhere.turn(theirs, 'walnut')['run']['session']}")
    expect(bar(page)).to_contain_text("watching")
    elsewhere.turn(theirs, "/clear")
    elsewhere.turn(theirs, "rowan")
    page.get_by_role("link", name="Watch that one").click()
    expect(thread(page).locator(".answer")).to_have_text(["echo: rowan"])
    expect(page.get_by_role("alert")).to_have_count(0)


def test_usage_charts_and_tables_say_what_is_unknown(service, visit):
    def said(id, day, model, tokens, cwd="/work"):
        usage = {"cache_read_input_tokens": 2000}
        return assistant(
            id, None, "A", None, tokens, model, usage, timestamp=f"2026-03-0{day}T12:00:00Z", cwd=cwd
        )

    store(service, [said("a", 1, "claude-sonnet-4-5", 100_000), said("b", 3, "claude-sonnet-4-5", 200_000)])
    store(service, [said("c", 3, "novel", 50_000, "/other"), said("a", 1, "claude-sonnet-4-5", 1)], "other")
    page = visit("/usage")
    totals = page.get_by_role("group", name="Measure").get_by_role("button")
    expect(totals).to_have_text(
        ["Estimated cost $4.50+", "Input 0", "Output 350K", "Cache reads 6K", "Cache writes 0"]
    )
    expect(page.get_by_text("Only transcripts that still exist")).to_be_visible()
    plot, zero = (page.locator(each).first.bounding_box() for each in (".plot", ".gridline"))
    assert zero["y"] == pytest.approx(plot["y"] + plot["height"], abs=1)
    expect(page.get_by_role("region", name="By project").locator("tbody tr")).to_contain_text(
        ["/work$4.50", "/otherunknown"]
    )
    first, empty, last = page.locator(".slot").all()
    heights = [slot.locator("[style*=series-0]").bounding_box()["height"] for slot in (first, last)]
    assert (round(heights[1] / heights[0], 1), empty.locator("span").count()) == (2, 0)
    totals.first.click()
    last.hover()
    expect(page.locator(".chart")).to_contain_text(re.compile(r"Mar 3 · \$3.00.*novel unknown"))
    button(page, "7 days").click()
    expect(page.get_by_text("No tokens in this period")).to_be_visible()


def test_a_search_jumps_to_the_match_and_the_thread_pages_both_ways_from_there(service, visit):
    rows = list(chat(400))
    rows[401] = assistant("a200", "u200", "Filler.\n\n" * 80 + "Un <b>Café</b> serré")
    store(service, rows)
    store(service, [user("x", None, "café left behind", cwd="/other"), user("y", None, "Instead")], "other")
    page = visit("/search")
    page.get_by_role("main").get_by_role("searchbox").fill("cafe")
    expect(page.locator("mark")).to_have_count(2)
    page.get_by_role("link", name="left behind").click()
    expect(page.get_by_role("alert")).to_contain_text("a rewind left it behind")
    page.go_back()
    page.get_by_role("combobox", name="Project").select_option("/work")
    expect(page.locator("mark")).to_have_text(["Café"])
    page.locator("mark").click()
    expect(page.locator(".found").get_by_text("serré")).to_be_in_viewport()
    assert page.evaluate("[...CSS.highlights.get('found')].map(String)") == ["Café"]
    for name, text in (("Show earlier", "Question 1"), ("Show later", "Answer 399")):
        button(page, name).click()
        expect(page.get_by_text(text, exact=True)).to_be_attached()
    expect(page.locator(".prompt")).to_have_text([f"Question {n}" for n in range(1, 400)])
    page.go_back()
    page.get_by_role("main").get_by_role("searchbox").fill("question")
    expect(page.locator("mark")).to_have_count(30)
    button(page, "Show more").click()
    expect(page.locator("mark")).to_have_count(90)
    page.get_by_role("main").get_by_role("searchbox").fill('"*( NEAR')
    expect(page.get_by_text("Nothing found")).to_be_visible()


def test_a_match_that_comes_later_is_found_and_one_deep_in_an_output_is_scrolled_to(service, visit):
    page = visit("/search?q=walrus")
    expect(page.get_by_text("Nothing found")).to_be_visible()
    output = "line\n" * 80 + "a walrus"
    store(
        service,
        [
            assistant("c", None, transcripts.call("t", "Bash", command="ls")),
            transcripts.result("r", "c", "t", output),
        ],
    )
    page.locator("mark").click()
    expect(page.locator(".found .output")).to_be_in_viewport()
    page.wait_for_function("() => document.querySelector('.found .output').scrollTop > 1000")


def test_another_agents_session_is_named_on_every_screen_of_history_and_offers_no_fork(service, visit):
    store(service, chat(1, cwd=str(service.project)))
    Writing(service.state, service.project).turn("Plane the top", "It is smooth", tokens=Tokens(output=9))
    page = visit("/search?q=smooth")
    main = page.get_by_role("main")
    expect(main.get_by_role("article")).to_contain_text(
        re.compile("Plane the top Codex · project.*CodexIt is")
    )
    main.get_by_role("article").get_by_role("link").click()
    expect(thread(page)).to_contain_text("It is smooth")
    expect(bar(page)).to_contain_text("Codex")
    expect(button(thread(page), re.compile("Rewind|Fork", re.IGNORECASE))).to_have_count(0)
    expect(page.get_by_text("claude --resume")).to_have_count(0)
    go_to(page, "History")
    main.get_by_role("listitem").click()
    expect(main.get_by_role("listitem").filter(has_text="Codex")).to_contain_text(["Plane the top"])
    page.goto(f"{service.url}/usage")
    expect(page.get_by_role("row", name="Codex")).to_contain_text("unknown")
