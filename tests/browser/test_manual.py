"""The manual, as the page shows it."""

import re
import signal

from playwright.sync_api import expect

from tests.support.axe import audit
from tests.support.page import box, button


def test_the_question_mark_opens_the_page_for_the_present_screen(page, visit):
    box(page).press("?")
    expect(box(page)).to_have_value("?")
    button(page, "Manual").click()
    expect(page.get_by_role("dialog").get_by_role("heading", level=3)).to_have_text(
        "Follow a run and answer its requests"
    )
    home = visit()
    home.get_by_role("link", name="New run").click()
    button(home, "Browse…").press("?")
    manual = home.get_by_role("dialog").get_by_role("article")
    expect(manual.get_by_role("heading", level=3)).to_have_text("Start a run")
    button(home, "Settings, variables and files").click()
    manual.get_by_role("link", name="unused run").click()
    expect(manual.get_by_role("heading", name="Idle collection")).to_be_in_viewport()
    home.go_back()
    expect(manual).to_have_count(0)


def test_a_newcomer_finds_the_tutorial_and_comes_back_to_where_they_were(instance, visit):
    instance.start()
    page = visit(phone=True)
    expect(button(page, "Follow the tutorial")).to_be_visible()
    fetched = "performance.getEntriesByType('resource').map((each) => each.name).join()"
    assert not re.search("Manual|tutorial|webp", page.evaluate(fetched))
    button(page, "Follow the tutorial").click()
    dialog = page.get_by_role("dialog")
    manual, contents = dialog.get_by_role("article"), dialog.get_by_role("combobox", name="Pages")
    expect(contents).to_have_value("tutorial")
    expect(manual.get_by_role("img").last).to_be_attached()
    for picture in manual.get_by_role("img").all():
        picture.evaluate("(image) => image.decode()")
    assert "glossary" not in page.evaluate(fetched)
    audit(page, dialog)
    link = manual.get_by_role("link", name="The glossary")
    link.click()
    expect(contents).to_have_value("glossary")
    expect(manual).to_be_focused()
    button(dialog, "Back").click()
    expect(link).to_be_in_viewport()
    button(dialog, "Close").click()
    button(page, "Follow the tutorial").click()
    expect(link).to_be_in_viewport()
    page.reload()
    button(page, "Follow the tutorial").click()
    expect(link).to_be_in_viewport()


def test_offline_the_manual_says_why_it_is_empty_and_comes_with_the_service(service, page):
    service.signal(signal.SIGKILL)
    button(page, "Manual").click()
    expect(page.get_by_role("dialog")).to_contain_text("once the service is back")
    service.start("--port", service.port)
    expect(page.get_by_role("dialog").get_by_role("article")).to_contain_text("Follow a run")
