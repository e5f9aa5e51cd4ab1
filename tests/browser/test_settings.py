"""The service's own settings, and what the cap does to a run that is started from the box."""

from playwright.sync_api import expect

from tests.support.page import bar, button, go_to, row, thread
from tests.support.scripts import ENDLESS, script


def test_a_prompt_makes_room_or_waits_for_it_until_the_cap_is_raised_in_the_settings(instance, visit):
    config = instance.folder("etabli") / "config.toml"
    config.write_text("max_sessions = 1\n")
    instance.start("--request-timeout", 60)
    page = visit()

    def start(text):
        page.get_by_role("link", name="New run").first.click()
        page.get_by_role("textbox", name="Folder").fill("~/project")
        page.get_by_role("textbox", name="Prompt").fill(text)
        page.get_by_role("textbox", name="Prompt").press("Enter")
        expect(bar(page)).to_contain_text(text.split()[0])

    start("Rests")
    expect(bar(page)).to_contain_text("Done")
    start("Works " + script(ENDLESS | {"rate": 2}))
    expect(bar(page)).to_contain_text("Working")
    assert [run["title"] for run in instance.json("ls", "--all") if run["asleep"]] == ["Rests"]
    start("Waits")
    expect(bar(page)).to_contain_text("Waiting for a place")

    go_to(page, "Settings")
    cap, sleep, deny = (page.get_by_role("spinbutton", name=name) for name in ("Awake", "Sleep", "Deny"))
    expect(deny).to_be_disabled()
    expect(deny).to_have_value("1")
    cap.fill("0")
    cap.press("Enter")
    expect(page.locator("input:invalid")).to_be_focused()
    cap.fill("2")
    sleep.fill("90.50")
    config.write_text("max_sessions = = 1\n")
    button(page, "Save").click()
    expect(page.get_by_role("alert")).to_contain_text("is not valid TOML")
    config.write_text("max_sessions = 1\n")
    button(page, "Save").click()
    expect(page.locator(".saved")).to_have_text("Saved")
    expect(button(page, "Save")).to_be_disabled()
    assert config.read_text() == "max_sessions = 2\nidle_timeout = 5430\n"
    page.reload()
    expect(sleep).to_have_value("90.5")
    row(page, "Waits").click()
    expect(thread(page)).to_contain_text("echo: Waits")
