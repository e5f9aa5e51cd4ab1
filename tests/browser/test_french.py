from playwright.sync_api import expect

from tests.support.git import repository
from tests.support.page import box, button, say
from tests.support.scripts import script, write


def test_diagnostics_and_their_remedies_are_french(instance, visit):
    instance.settings({"cleanupPeriodDays": "90"})
    instance.start()
    (instance.state / "config.toml").write_text("max_sessions = 0\n")
    (instance.state / "devices.json").write_text("")
    findings = visit("/diagnostics", locale="fr-FR").locator(".findings").first
    for words in (
        "max_sessions doit être un entier, 1 ou plus, et non 0.",
        "Corrigez le fichier. Le service continue",
        "Corrigez ou retirez cleanupPeriodDays.",
        "le supprimer désappaire tous les appareils.",
        "En marche à",
    ):
        expect(findings).to_contain_text(words)
    assert not {"the", "is", "it", "and", "not"} & set(findings.inner_text().lower().split())


def test_the_reason_of_a_refusal_and_the_cause_of_a_failure_are_french(service, tab, run, visit):
    repository(service, {"a": "a"})
    tab.turn(run, "hello")
    page = visit(f"/?run={run}", locale="fr-FR")
    (cli,) = (each for each in service.processes(run) if each.pid == tab.state(run)["run"]["cli_pid"])
    cli.kill()
    expect(page.get_by_text("Claude Code a été tué par le signal 9 (tué).")).to_be_visible()
    page = visit("/", locale="fr-FR")
    page.get_by_role("textbox", name="Dossier").fill(str(service.project))
    page.get_by_role("combobox", name="Travailler dans").select_option(
        label="Un worktree sur une branche à nommer"
    )
    page.get_by_role("textbox", name="ranche").fill("a..b")
    button(page, "Ouvrir").click()
    expect(page.get_by_role("alert")).to_contain_text("pas un nom de branche valide")


def test_the_language_is_the_browsers_until_it_is_switched(service, visit, run):
    page = visit(f"/?run={run}", locale="fr-CA")
    say(page, script(write(service.project / "a")))
    expect(button(page, "Autoriser")).to_be_visible()
    expect(page.locator("html")).to_have_attribute("lang", "fr")
    box(page).fill("brouillon")
    button(page, "Aide").click()
    button(page, "English").click()
    expect(button(page, "Allow")).to_be_visible()
    expect(box(page)).to_have_value("brouillon")
    expect(button(visit(locale="de-DE"), "Open")).to_be_visible()
