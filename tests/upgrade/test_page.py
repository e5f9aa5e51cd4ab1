"""The present page draws the state of a released worker, which lacks every field added since."""

from playwright.sync_api import expect

from tests.support.page import bar, button, say, thread
from tests.support.terminal import open_terminal
from tests.upgrade.steps import leave_waiting, serve_with_present_code


def test_it_shows_and_drives_an_sdk_run(service, tab, run, visit):
    leave_waiting(service, tab, run)
    serve_with_present_code(service)

    page = visit(f"/?run={run}")
    expect(thread(page)).to_contain_text("echo: walnut")
    expect(bar(page)).to_contain_text("Waiting for you")
    expect(page.get_by_role("region", name="Write this file?")).to_contain_text(str(service.project / "a"))
    expect(page.get_by_text("queued", exact=True).first).to_be_visible()
    button(page, "Allow").click()
    expect(thread(page)).to_contain_text("echo: queued")
    page.get_by_role("textbox", name="Message").fill("/comp")
    expect(page.get_by_role("option", name="/compact").first).to_be_visible()
    say(page, "from the page")
    expect(thread(page)).to_contain_text("echo: from the page")
    button(page, "Stop").click()
    expect(bar(page)).to_contain_text("Ended")


def test_it_shows_and_drives_a_terminal_run(service, tab, visit):
    run, _ = open_terminal(service, tab)
    leave_waiting(service, tab, run)
    serve_with_present_code(service)

    page = visit(f"/?run={run}")
    expect(page.locator(".xterm-rows")).to_contain_text("Create file")
    button(page, "Allow").click()
    expect(page.locator(".xterm-rows")).to_contain_text("echo: queued")
    expect(thread(page)).to_contain_text("echo: queued")
