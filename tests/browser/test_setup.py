"""From the box of a new run to a worktree that is ready."""

import json
from pathlib import Path

from playwright.sync_api import expect

from tests.support.axe import audit
from tests.support.git import git, repository
from tests.support.page import bar, button, go_to, thread
from tests.support.scripts import gate


def test_a_base_is_chosen_and_its_setup_is_agreed_to_watched_cut_and_gone_past(service, tab, visit):
    project = repository(service, {"a": "one\n"})
    git(service, "switch", "-qc", "release")
    setup = f"echo fetching; {gate('$HOME/go')}; echo no such package; exit 1"
    (project / ".etabli.toml").write_text(f"setup = {json.dumps(setup)}")
    for arguments in (("add", "."), ("commit", "-qm", "Set up"), ("switch", "-q", "main")):
        git(service, *arguments)
    page = visit()
    page.get_by_role("textbox", name="Folder").fill(str(project))
    page.get_by_role("combobox", name="Work in").select_option("fresh")
    page.get_by_role("combobox", name="Base").select_option("release")
    page.get_by_role("textbox", name="Prompt").fill("The task")
    button(page, "Start").click()
    expect(page.get_by_role("dialog")).to_contain_text(setup)
    expect(page.get_by_role("dialog")).to_contain_text(f"A new worktree of {project}")
    expect(page.get_by_role("dialog")).to_contain_text("will remember only the new worktree as trusted")
    button(page, "Trust and open").click()

    card = page.get_by_role("region", name="Setup")
    expect(card.locator(".output")).to_have_text("fetching")
    button(page, "Interrupt").click()
    expect(card).to_contain_text("Setup was cut short")
    button(card, "Try again").click()
    expect(card).to_contain_text("Setting up the worktree")
    (service.home / "go").touch()
    expect(card).to_contain_text("The command ended with code 1. Your message waits for it.")
    expect(card.locator(".output")).to_contain_text("no such package")
    expect(bar(page).locator(".status")).to_have_text("Setup failed")
    audit(page, card)
    # The styles of History stay in the page once they are loaded, and must not reach this card.
    heading = card.get_by_role("status")
    before = heading.bounding_box()["x"]
    go_to(page, "History")
    expect(page.get_by_role("heading", name="Projects")).to_be_visible()
    page.go_back()
    assert heading.bounding_box()["x"] == before

    (run,) = tab.call("list_runs")
    Path(run["cwd"], ".etabli.toml").write_text('setup = "echo changed; exit 2"')
    button(card, "Try again").click()
    expect(page.get_by_role("dialog")).to_contain_text("echo changed")
    button(page, "Agree and run").click()
    expect(card).to_contain_text("code 2")
    assert (run["base"], list(service.requests)) == ("release", [])
    button(card, "Go on anyway").click()
    expect(thread(page).locator(".answer")).to_be_visible()
    page.get_by_text("Setup skipped").click()
    expect(page.locator(".past-setup .output")).to_have_text("changed")
