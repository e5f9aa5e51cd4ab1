"""What a page fetches, and what works without the parts that load on demand."""

import re
import signal

from playwright.sync_api import expect

from tests.support.page import button, say, thread
from tests.support.scripts import script, write

_ON_DEMAND = re.compile(r"/assets/(?!index-)")


def test_a_run_is_read_answered_and_written_to_with_the_first_load_alone(service, visit, tab, run):
    tab.turn(run, script({"text": "A **sum**:\n\n- `one`"}))
    page = visit(f"/?run={run}")
    expect(page.locator(".answer li")).to_have_text("one")
    fetched = page.evaluate("performance.getEntriesByType('resource').map(each => each.name)")
    assert [name for name in fetched if _ON_DEMAND.search(name)] == []

    page.route(_ON_DEMAND, lambda route: route.abort())
    say(page, script(write(service.project / "a"), {"text": "Written"}))
    expect(button(page, "Allow")).to_be_enabled()
    service.signal(signal.SIGKILL)
    say(page, "kept for later")
    expect(page.get_by_role("list", name="Queue")).to_contain_text("not sent yet")
    button(page, "Allow").click()
    service.start()
    expect(thread(page)).to_contain_text("echo: kept for later")
    assert (service.project / "a").exists()


def test_the_box_for_a_new_run_is_fetched_at_the_first_gesture_and_so_opens_offline(service, page):
    with page.expect_response(re.compile(r"/assets/opening-.*\.js")):
        page.keyboard.press("Shift")
    page.wait_for_function("performance.getEntriesByType('resource').filter(e => /opening-/.test(e.name))[1]")
    service.signal(signal.SIGKILL)
    page.get_by_role("link", name="New run").click()
    expect(page.get_by_role("textbox", name="Prompt")).to_be_editable()


def test_a_part_that_could_not_be_fetched_comes_with_its_styles_once_the_service_is_back(service, page):
    page.route(_ON_DEMAND, lambda route: route.abort())
    service.signal(signal.SIGKILL)
    expect(page.get_by_text("Offline. Reconnecting")).to_be_visible()
    with page.expect_event("requestfailed", lambda request: "/assets/opening-" in request.url):
        page.get_by_role("link", name="New run").click()
    page.unroute(_ON_DEMAND)
    service.start()
    expect(page.get_by_role("textbox", name="Prompt")).to_be_editable()
    expect(page.locator(".open-form .chips").first).to_have_css("display", "flex")
