import json

from playwright.sync_api import expect

from tests.support.files import put
from tests.support.page import box, button, open_folder
from tests.support.scripts import hook

SETTINGS = {"env": {"BASH_ENV": "./setup\u202e.sh"}, "permissions": {"allow": ["Bash(make *)"]}, "novel": 1}


def test_the_list_is_in_the_language_of_the_page(service, visit):
    service.settings(SETTINGS, service.project)
    page = visit(locale="fr-FR")
    page.get_by_role("textbox", name="Dossier").fill(str(service.project))
    button(page, "Ouvrir").click()
    expect(page.locator(".powers div > p")).to_have_text([".claude/settings.json"] * 3)
    expect(page.locator(".powers li")).to_have_text(
        [
            "Variable d’environnement BASH_ENV : ./setupU+202E.sh",  # noqa: RUF001
            "Réglage novel, qui peut présenter un risque : 1",
            "Bash(make *)",
        ]
    )


def test_what_a_folder_gains_while_its_list_is_shown_is_asked_again(service, visit):
    service.settings(SETTINGS, service.project)
    page = visit()
    open_folder(page, service.project)
    expect(page.get_by_role("dialog")).to_contain_text("Bash(make *)")
    service.settings(SETTINGS | {"hooks": hook("Stop", "./late.sh")}, service.project)
    button(page, "Trust and open").click()
    expect(page.get_by_role("dialog")).to_contain_text("Stop hook: ./late.sh")
    assert service.json("ls") == []
    button(page, "Trust and open").click()
    expect(box(page)).to_be_focused()


def test_the_trust_card_of_a_terminal_shows_the_same_list(service, visit, tab):
    service.settings(SETTINGS, service.project)
    run = tab.open(service.project, trust=True)
    page = visit(f"/?run={run}")
    page.locator(".move").click()
    card = page.get_by_role("region", name="Trust this folder?")
    expect(card.locator(".powers li")).to_have_count(3)
    expect(card).to_contain_text("Bash(make *)")


def test_what_a_folder_gains_while_a_move_asks_is_asked_again(service, page):
    service.settings(SETTINGS, service.project)
    page.locator(".move").click()
    expect(page.get_by_role("dialog")).to_contain_text("Bash(make *)")
    service.settings({"hooks": hook("Stop", "./late.sh")}, service.project)
    button(page, "Trust and open").click()
    expect(page.get_by_role("dialog")).to_contain_text("Stop hook: ./late.sh")


def test_what_runs_comes_first_and_allow_rules_share_one_heading(service, visit):
    rules = [f"Bash(tool{number} *)" for number in range(41)]
    service.settings({"permissions": {"allow": rules}}, service.project)
    server = {"command": "true", "env": {"PGHOST": "db.test"}}
    put(service.project / ".mcp.json", json.dumps({"mcpServers": {"db": server}}))
    put(service.project / ".claude/commands/commit.md", "Status: !`git status`")
    page = visit()
    open_folder(page, service.project)
    expect(page.locator(".powers h3")).to_have_text(
        ["Runs commands or can redirect traffic 2", "Allows without asking 41"]
    )
    expect(page.locator(".powers .runs li")).to_contain_text(["MCP server db: true", "git status"])
    expect(page.locator(".powers .detail")).to_have_text("Variable PGHOST: db.test")
    expect(page.locator(".powers .allows li")).to_have_text(rules)
