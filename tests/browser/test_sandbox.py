"""A sandboxed run in the page: its choice, its mark and its two cards."""

from playwright.sync_api import expect

from tests.support.axe import audit
from tests.support.page import bar, box, button, open_folder, say, thread
from tests.support.scripts import bash, script


def test_a_run_is_opened_in_a_sandbox_and_its_cards_say_what_they_cross(service, visit):
    page = visit("/")
    page.get_by_role("combobox", name="Sandbox").select_option("Sandboxed")
    expect(page.get_by_role("option", name="Auto", exact=True)).to_have_count(0)
    open_folder(page, service.project)
    expect(bar(page)).to_contain_text("Sandboxed")
    expect(box(page)).to_be_focused()

    reach = bash(f"curl -s --noproxy '' http://127.0.0.1:{service.model.port}/")
    leave = bash("touch ../outside", dangerouslyDisableSandbox=True)
    say(page, script(bash("touch inside"), reach, leave, {"text": "Finished"}))
    card = page.get_by_role("region", name="Let commands reach this host?")
    audit(page, card.get_by_text("127.0.0.1", exact=True))
    button(card, "Deny").click()
    card = page.get_by_role("region", name="Leave the sandbox?")
    expect(card).to_contain_text("with all your rights")
    expect(card.get_by_role("button", name="Always allow")).to_have_count(0)
    assert ((service.project / "inside").exists(), (service.home / "outside").exists()) == (True, False)
    button(card, "Allow").click()
    expect(thread(page).locator(".answer")).to_contain_text("Finished")
    assert (service.home / "outside").exists()
