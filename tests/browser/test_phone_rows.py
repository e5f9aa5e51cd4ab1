from urllib.parse import urlencode

from playwright.sync_api import expect


def test_a_session_has_the_width_of_its_row_and_its_buttons_are_named(service, visit, tab, run):
    tab.turn(run, "Plane the top")
    row = visit("/projects?" + urlencode({"cwd": service.project}), phone=True).locator(".sessions > li")
    buttons = row.locator(".row-buttons > .button")
    expect(buttons).to_have_count(4)
    assert [each.strip() for each in buttons.all_inner_texts()][:3] == ["Command", "Rename", "Tokens"]
    assert row.locator("> a").bounding_box()["width"] == row.bounding_box()["width"]
