"""The thread follows its end until the person leaves it, and the page stays small wherever they read."""

import json

import pytest
from playwright.sync_api import expect

from tests.support import transcripts
from tests.support.page import bar, button, card, thread, unfolded
from tests.support.scripts import script, write
from tests.support.transcripts import assistant, call, result, user
from tests.support.waiting import until

MOST_ELEMENTS = 8000
FRAMES = "() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


def scroller(page):
    return page.locator(".thread-scroller")


def expect_following(page, follows=True):
    # On a phone it lies in a closed menu.
    toggle = page.get_by_role("button", name="Auto-scroll", include_hidden=True)
    expect(toggle).to_have_attribute("aria-pressed", str(follows).lower())


def from_end(page):
    return scroller(page).evaluate("it => it.scrollHeight - it.scrollTop - it.clientHeight")


def elements(page):
    return page.evaluate("document.querySelectorAll('*').length")


def top_of(locator):
    return locator.bounding_box()["y"]


def listing(n):
    """An answer of some 250 elements."""
    return f"Answer {n}\n\n" + "".join(f"- step {step} of the **plan**, in `code`\n" for step in range(80))


def heavy_chat(first, last, **fields):
    for n in range(first, last):
        yield user(f"u{n}", f"a{n - 1}" if n else None, f"Question {n}", **fields)
        yield assistant(f"a{n}", f"u{n}", listing(n), **fields)


def overflowing_run(service, tab, visit, **options):
    run = tab.open(service.project)
    tab.turn(run, script({"text": listing(0)}))
    page = visit(f"/?run={run}", **options)
    expect(thread(page).get_by_role("listitem").last).to_be_in_viewport()
    return run, page


def test_a_turn_does_not_restyle_the_thread_above_it(service, tab, visit, browser):
    """One `:has()` on an ancestor of the thread is enough to bring that about."""
    run, page = overflowing_run(service, tab, visit)
    browser.start_tracing(page=page, categories=["devtools.timeline"])
    tab.turn(run, script({"stream": 30, "rate": 200}))
    expect(thread(page)).to_contain_text("<29:")
    page.evaluate(FRAMES)
    events = json.loads(browser.stop_tracing())["traceEvents"]
    restyled = [each["args"].get("elementCount", 0) for each in events if each["name"] == "UpdateLayoutTree"]
    assert 0 < max(restyled) < page.locator(".answer").first.locator("*").count()


def test_cards_that_come_and_go_never_suspend_auto_scroll(service, tab, visit):
    run, page = overflowing_run(service, tab, visit)
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": 2})
    tab.send(run, script(*(write(service.project / f"{n}", "line\n" * 12) for n in range(4))))
    expect(button(page, "Allow")).to_be_enabled()
    # As when one card follows another within a frame: the browser pulls the view up, and leaves it there.
    page.locator(".pending").evaluate("""it => {
        it.style.display = "none";
        document.querySelector(".thread-scroller").scrollTop;
        it.style.display = "";
    }""")
    page.evaluate(FRAMES)
    expect_following(page)
    until(lambda: from_end(page) < 2)
    for n in range(4):
        tab.answer(run)
        tab.wait(run, lambda state, n=n: len(state["decisions"]) > n)
    expect(bar(page)).to_contain_text("Done")
    expect_following(page)
    until(lambda: from_end(page) < 2)


def by_wheel(page):
    scroller(page).hover()
    page.mouse.wheel(0, -10)


def by_key(page):
    scroller(page).press("PageUp")


def by_scroll_bar(page):
    frame = scroller(page).bounding_box()
    page.mouse.move(frame["x"] + frame["width"] - 4, frame["y"] + frame["height"] - 30)
    page.mouse.down()
    page.mouse.move(frame["x"] + frame["width"] - 4, frame["y"] + 100, steps=3)
    # The tests' browser draws no bar to drag.
    scroller(page).evaluate("it => { it.scrollTop -= 300; it.dataset.redrawn = true }")
    page.mouse.up()


def by_finger(page):
    touch = page.context.new_cdp_session(page)
    for type, y in (("touchStart", 300), ("touchMove", 340), ("touchMove", 500), ("touchEnd", None)):
        touch.send(
            "Input.dispatchTouchEvent", {"type": type, "touchPoints": [{"x": 200, "y": y}] if y else []}
        )


@pytest.mark.parametrize("gestures", [(by_wheel, by_key, by_scroll_bar), (by_finger,)], ids=["desk", "phone"])
def test_each_gesture_suspends_auto_scroll_while_an_answer_streams(service, tab, visit, gestures):
    run, page = overflowing_run(service, tab, visit, phone=by_finger in gestures)
    tab.send(run, script({"stream": 100_000, "rate": 30}))
    expect(thread(page)).to_contain_text("<3:")
    for gesture in gestures:
        expect(button(page, "Latest")).to_have_count(0)
        gesture(page)
        until(lambda: from_end(page) > 40)
        button(page, "Latest").click()
        until(lambda: from_end(page) < 2)


def test_latest_wins_over_a_swipe_that_is_still_coasting(service, tab, visit):
    _, page = overflowing_run(service, tab, visit, phone=True)
    scroller(page).evaluate("""async (it) => {
        const frame = () => new Promise(requestAnimationFrame);
        const at = (clientY) => ({touches: [new Touch({identifier: 1, target: it, clientY})]});
        it.dispatchEvent(new TouchEvent("touchstart", at(300)));
        it.dispatchEvent(new TouchEvent("touchmove", at(500)));
        const isLatest = (button) => /Latest/.test(button.ariaLabel + button.innerText);
        const latest = () => [...document.querySelectorAll("button")].find(isLatest);
        for (it.scrollTop -= 200; !latest(); await frame()) it.scrollTop -= 20;
        latest().click();
        for (let n = 0; n < 8; n++, await frame()) it.scrollTop -= 100;
    }""")
    page.evaluate(FRAMES)
    assert from_end(page) < 2


def test_paging_far_back_and_forth_keeps_the_page_small_and_the_view_still(service, visit):
    transcripts.store(service, heavy_chat(0, 45))
    page = visit(f"/replay/{transcripts.SESSION}")
    prompts = page.locator(".prompt")
    expect(prompts.last).to_have_text("Question 44")
    for name, edge, goal in (("Show earlier", prompts.first, 0), ("Show later", prompts.last, 44)):
        while edge.text_content() != f"Question {goal}":
            button(page, name).scroll_into_view_if_needed()
            page.evaluate(FRAMES)
            read = page.get_by_text(text := edge.text_content(), exact=True)
            top = top_of(read)
            button(page, name).click()
            expect(edge).not_to_have_text(text)
            assert top_of(read) == pytest.approx(top, abs=1)
            numbers = [int(each.split()[1]) for each in prompts.all_text_contents()]
            assert numbers == list(range(numbers[0], numbers[-1] + 1))
            assert elements(page) < MOST_ELEMENTS
        expect(button(page, name)).to_have_count(0)


def test_a_reader_who_scrolled_up_stays_put_in_a_small_page_however_much_is_written(service, visit):
    path = transcripts.store(service, heavy_chat(0, 20))
    page = visit(f"/replay/{transcripts.SESSION}")
    read = page.get_by_text("Question 17", exact=True)
    read.scroll_into_view_if_needed()
    expect(button(page, "Latest")).to_be_visible()
    top = top_of(read)
    with path.open("ab") as file:
        file.write(transcripts.encode(heavy_chat(20, 60)))
    expect(button(page, "Show later")).to_be_attached()
    assert top_of(read) == pytest.approx(top, abs=1)
    assert elements(page) < MOST_ELEMENTS
    button(page, "Latest").click()
    expect(page.locator(".prompt").last).to_have_text("Question 59")
    until(lambda: from_end(page) < 2)
    assert elements(page) < MOST_ELEMENTS


def test_a_reader_stays_put_when_more_than_a_window_comes_at_once(service, visit):
    rows = list(transcripts.chat(400))
    path = transcripts.store(service, rows[:300])
    page = visit(f"/replay/{transcripts.SESSION}")
    read = page.get_by_text("Question 100", exact=True)
    read.scroll_into_view_if_needed()
    expect(button(page, "Latest")).to_be_visible()
    top = top_of(read)
    longer = transcripts.store(service, rows, "draft", "elsewhere")
    longer.replace(path)
    expect(page.locator(".prompt")).to_have_text([f"Question {n}" for n in range(50, 400)])
    assert top_of(read) == pytest.approx(top, abs=1)


def test_a_long_track_is_bounded_too(service, visit):
    started = call("t", "Agent", description="Survey", prompt="Question 0")
    rows = [assistant("c", None, started), result("r", "c", "t", toolUseResult={"agentId": "one"})]
    path = transcripts.store(service, rows)
    path.with_name("agent-one.jsonl").write_bytes(transcripts.encode(heavy_chat(0, 45, isSidechain=True)))
    page = visit(f"/replay/{transcripts.SESSION}")
    prompts = unfolded(page, "Survey").locator(".prompt")
    expect(prompts.last).to_have_text("Question 44")
    first = prompts.first.text_content()
    earlier = button(card(page, "Survey"), "Show earlier")
    earlier.scroll_into_view_if_needed()
    top = top_of(prompts.first)
    earlier.click()
    expect(prompts.first).not_to_have_text(first)
    assert top_of(page.get_by_text(first, exact=True)) == pytest.approx(top, abs=1)
    assert elements(page) < MOST_ELEMENTS


def test_a_reader_keeps_their_line_when_a_pane_narrows_the_thread(service, tab, visit):
    run = tab.open(service.project)
    for n in range(3):
        tab.turn(run, script({"text": f"Answer {n}\n\n" + "Words that wrap. " * 300}))
    page = visit(f"/?run={run}")
    read = page.get_by_text("Answer 2", exact=True)
    expect(read).to_be_attached()
    page.evaluate(FRAMES)
    read.evaluate("it => it.scrollIntoView()")
    expect_following(page, False)
    button(page, "Files").click()
    expect(page.get_by_placeholder("Find a file")).to_be_visible()
    expect(read).to_be_in_viewport()
