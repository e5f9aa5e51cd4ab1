"""The keyboard's focus is handed on when its control goes, and never to a button that approves."""

from playwright.sync_api import expect

from tests.support.page import box, button, thread
from tests.support.scripts import bash, script, write


def press(control):
    expect(control).to_be_enabled()
    control.press("Enter")


def test_in_the_inbox_it_goes_to_the_next_card_then_to_no_button(service, visit, tab, run):
    for each in (run, tab.open(service.folder("other"))):
        tab.send(each, script(bash("touch a")))
        tab.request(each)
    page = visit()
    cards = page.locator(".request")
    expect(cards).to_have_count(2)
    press(button(page, "Allow").first)
    expect(cards).to_have_count(1)
    expect(cards).to_be_focused()
    press(button(page, "Allow"))
    expect(page.locator("main :is(.inbox .rows a, h1):focus")).to_have_count(1)


def test_in_a_run_it_goes_to_the_box_the_renewed_card_and_resume(service, page, tab, run):
    file = service.project / "a"
    tab.send(run, script(write(file)))
    tab.request(run)
    tab.send(run, "never mind")
    press(button(page, "Withdraw"))
    expect(box(page)).to_have_value("never mind")
    expect(page.locator(".composer")).to_be_focused()
    box(page).fill("")

    expect(button(page, "Allow")).to_be_enabled()
    button(page, "Allow").focus()
    file.write_text("mine\n")
    expect(page.get_by_role("region", name="Overwrite this file?")).to_be_focused()
    expect(button(page, "Allow")).to_be_enabled()
    page.keyboard.press("Enter")
    box(page).fill("a draft")
    press(button(page, "Deny"))
    expect(thread(page)).to_contain_text("denied")
    expect(page.locator(".composer")).to_be_focused()
    assert file.read_text() == "mine\n"

    press(button(page, "Stop"))
    press(button(page.get_by_role("dialog"), "Stop"))
    expect(button(page, "Resume")).to_be_focused()


def test_a_run_that_ends_under_the_keys_is_not_resumed_by_them(page, tab, run):
    page.keyboard.type("half a")
    tab.call("stop", run=run)
    expect(page.locator(".ending")).to_be_focused()
