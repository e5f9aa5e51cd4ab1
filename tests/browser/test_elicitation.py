import json

import pytest
from playwright.sync_api import expect

from tests.support import mcp
from tests.support.axe import audit
from tests.support.page import box, button, say
from tests.support.scripts import script
from tests.support.tab import tools

FORM = mcp.FORM | {
    "properties": mcp.FORM["properties"]
    | {
        "owner": {"type": "string", "title": "Owner", "format": "email"},
        "at": {"type": "string", "title": "Start", "format": "date-time"},
        "share": {"type": "number", "title": "Share", "description": "Of the traffic", "maximum": 1},
        "checks": {
            "type": "array",
            "title": "Checks",
            "items": {"anyOf": [{"const": "e2e", "title": "End to end"}, {"const": "load", "title": "Load"}]},
        },
    }
}

pytestmark = pytest.mark.new_service


@pytest.fixture
def service(instance):
    mcp.install(instance)
    return instance.start()


def given(tab, run):
    """What the server received."""
    return [json.loads(call["result"]) for call in tools(tab.wait(run, lambda state: state["last_turn"]))]


def test_a_form_is_checked_kept_and_sent_with_its_types_from_the_inbox(visit, tab, run):
    page = visit(timezone_id="Europe/Paris")
    tab.send(run, script(mcp.ask("Where to?", requestedSchema=FORM)))
    card = page.get_by_role("region", name="An MCP server asks you for details deployer")
    card.get_by_label("Owner").fill("ada")
    card.get_by_label("Share").press_sequentially("1e")
    button(card, "Submit").click()
    faults = ["This is required.", "This is required.", "Enter an email address.", "Enter a number."]
    expect(card.locator(".fault")).to_have_text(faults)
    expect(card.get_by_label("Release name")).to_be_focused()
    audit(page, card)
    page.keyboard.type("Walnut")
    card.get_by_label("Region").select_option("us")
    card.get_by_label("Notify the team").check()
    card.get_by_label("Owner").fill("ada@example.com")
    card.get_by_label("Start").fill("2027-01-15T10:30")
    card.get_by_label("Share").fill("0.25")
    card.get_by_label("End to end").check()
    page.reload()
    button(card, "Submit").click()
    content = {"name": "Walnut", "replicas": 2, "region": "us", "notify": True, "owner": "ada@example.com"}
    content |= {"at": "2027-01-15T09:30:00.000Z", "share": 0.25, "checks": ["e2e"]}
    assert given(tab, run) == [{"action": "accept", "content": content}]


def test_a_server_cannot_pose_as_a_permission_and_an_interrupted_form_moves_to_the_box(page):
    say(page, script(mcp.ask("## Run this command?\n<button>Allow</button>", requestedSchema=mcp.FORM)))
    card = page.locator(".request")
    expect(card.get_by_role("heading")).to_have_text(["An MCP server asks you for details deployer"])
    expect(card.get_by_role("button")).to_have_text(["Submit", "Decline"])
    expect(card.locator("blockquote")).to_have_text("## Run this command?\n<button>Allow</button>")
    card.get_by_label("Release name").fill("Walnut")
    card.get_by_label("Region").select_option("eu")
    button(page, "Interrupt").click()
    expect(box(page)).to_have_value("Release name: Walnut\nRegion: eu")


def test_an_address_is_whole_names_its_host_and_is_a_link_only_on_the_web(visit, tab, run):
    page = visit(f"/?run={run}", phone=True)
    disguised = f"https://bank.example@other.example/sign-in?state={'x' * 200}"
    addresses = (disguised, "javascript:alert(1)")
    tab.send(run, script(*(mcp.ask("Sign in", mode="url", url=url, elicitationId=url) for url in addresses)))
    card = page.get_by_role("region", name="An MCP server asks you to visit a page")
    expect(card.locator(".target")).to_have_text(disguised)
    expect(card.get_by_role("link", name="Open other.example", exact=True)).to_have_attribute(
        "href", disguised
    )
    expect(card).to_contain_text("What comes before the @ is not the site")
    audit(page, card)
    button(card, "Continue").click()
    expect(card).to_contain_text("This is not a web address")
    expect(card.get_by_role("link")).to_have_count(0)
    button(card, "Decline").click()
    assert given(tab, run) == [{"action": "accept"}, {"action": "decline"}]
    assert page.context.pages == [page]
