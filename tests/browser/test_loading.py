"""What a page fetches, and what works without the parts that load on demand."""

import re
import signal

from playwright.sync_api import expect

from tests.browser.steps import meanwhile
from tests.support.page import box, button, go_to, say, thread
from tests.support.scripts import script, write

_ON_DEMAND = re.compile(r"/assets/(?!early-|index-)")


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
    with page.expect_response(re.compile(r"/assets/rest-.*\.js")):
        page.keyboard.press("Shift")
    page.wait_for_function("performance.getEntriesByType('resource').filter(e => /rest-/.test(e.name))[1]")
    service.signal(signal.SIGKILL)
    page.get_by_role("link", name="New run").click()
    expect(page.get_by_role("textbox", name="Prompt")).to_be_editable()


def test_a_part_that_could_not_be_fetched_comes_with_its_styles_once_the_service_is_back(service, page):
    page.route(_ON_DEMAND, lambda route: route.abort())
    service.signal(signal.SIGKILL)
    expect(page.get_by_text("Offline. Reconnecting")).to_be_visible()
    with page.expect_event("requestfailed", lambda request: "/assets/rest-" in request.url):
        page.get_by_role("link", name="New run").click()
    page.unroute(_ON_DEMAND)
    service.start()
    expect(page.get_by_role("textbox", name="Prompt")).to_be_editable()
    expect(page.locator(".open-form .chips").first).to_have_css("display", "flex")


def test_the_socket_that_opens_ahead_of_the_page_is_the_one_it_uses_unless_it_has_closed(service, visit, run):
    page = visit("/icon.svg", signed_in=False)
    sockets, held = [], []
    page.on("websocket", lambda socket: sockets.append(socket))
    page.goto(f"{service.url}/?run={run}#token={service.secret}")
    expect(box(page)).to_be_focused()
    assert len(sockets) == 1

    # The rest of the page is late, and finds that socket closed by a reload of the service.
    page.route(re.compile(r"/assets/index-.*\.js"), lambda route: held.append(route))
    with page.expect_websocket() as early:
        page.reload(wait_until="commit")
    with early.value.expect_event("close"):
        service.run("reload")
    held[0].continue_()
    say(page, "hello")
    expect(thread(page)).to_contain_text("echo: hello")


def test_a_refusal_whose_words_load_on_demand_is_told_without_a_gesture(service, visit):
    page = visit("/replay/00000000-0000-4000-8000-000000000000")
    expect(page.get_by_text("There is no transcript for the session")).to_be_visible()


def test_a_refusal_whose_words_cannot_be_fetched_shows_its_code(service, page):
    page.route(_ON_DEMAND, lambda route: route.abort())
    service.project.rename(service.home / "moved")
    say(page, "!ls")
    expect(page.get_by_role("alert")).to_contain_text(re.compile(rf"^\w+_\w+ {service.project}"))


def test_a_run_is_asked_for_as_its_row_is_pressed(service, visit, tab, run):
    tab.turn(run, "hello")
    page, heard = visit("/icon.svg", signed_in=False), []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda text: heard.append(text)))
    page.goto(f"{service.url}/new#token={service.secret}")
    row = page.locator(f'nav a[href*="{run}"]')
    row.hover()
    page.mouse.down()
    meanwhile(
        page, lambda: any(text.startswith('{"type":"snapshot"') for text in heard), "the run's snapshot"
    )
    page.mouse.up()
    expect(thread(page)).to_contain_text("echo: hello")


def test_a_screen_that_cannot_be_read_says_why_and_fills_once_the_service_is_back(service, visit):
    page = visit("/usage")
    expect(page.get_by_role("heading", name="Usage", level=1)).to_be_visible()
    go_to(page, "History")
    expect(page.get_by_role("heading", name="Usage", level=1)).to_be_hidden()
    service.signal(signal.SIGKILL)
    go_to(page, "Usage")
    expect(page.get_by_role("main")).to_contain_text("cannot be read while the service is away")
    service.start("--port", service.port)
    expect(page.get_by_role("main").locator(".placeholder")).to_be_visible()
    expect(page.get_by_role("alert")).to_have_count(0)
