import pytest
from playwright.sync_api import expect

from tests.support.axe import audit, audit_dialog
from tests.support.images import png
from tests.support.page import box, button, open_folder, panel_tab, runs, thread
from tests.support.scripts import ALLOW_BASH, agent, bash, hook, question, script, tool, write


@pytest.mark.timeout(300)
@pytest.mark.new_service
@pytest.mark.parametrize(
    ("phone", "scheme"), [(False, "light"), pytest.param(True, "dark", marks=pytest.mark.long)]
)
def test_axe_finds_nothing_serious_on_any_screen(service, visit, tab, run, phone, scheme):
    service.settings(ALLOW_BASH | {"hooks": hook("Stop", "echo Bye")})
    (service.project / "a.py").write_text("def one():  # first\n    return 'a' * 1\n")
    steps = (
        {
            "think": "Hm",
            "text": "A [link](https://example.com)",
            **tool("Read", file_path=str(service.project / "a.py")),
        },
        bash(
            r"printf '\033[31ma\033[32mb\033[33mc\033[34md\033[35me\033[36mf\033[2mg'; seq 99999; sleep 600",
            run_in_background=True,
        ),
        tool("TaskCreate", subject="Saw", description="Saw"),
        agent({"text": "Theirs"}),
    )
    session = tab.turn(run, script(*steps), images=[tab.upload(png(9, 9))])["run"]["session"]
    options = {"phone": phone, "color_scheme": scheme}
    page = visit(f"/?run={run}", **options)
    expect(thread(page).locator(".notice")).to_be_visible()
    for summary in thread(page).locator("summary").element_handles():
        summary.click()
    audit(page, page.locator(".track"))
    for text, role in (("@", "treeitem"), ("/", "option")):
        box(page).fill(text)
        audit(page, page.get_by_role(role))
    box(page).fill("")
    if phone:
        button(page, "Details").click()
    for name in ("Background", "Resources"):
        panel_tab(page, name).click()
    audit(page, page.get_by_role("tabpanel").get_by_text("Hooks"))
    page.locator(".commands button").first.click()
    audit_dialog(page, ".output")
    page.keyboard.press("Escape")
    button(page, "Changes").click()
    audit(page, page.get_by_role("region", name="Changes").locator(".placeholder"))
    button(page, "Changes").click()
    button(page, "Fork or rewind from here").click()
    audit_dialog(page, "fieldset")
    if phone:
        button(page, "More").click()
        audit(page, button(page, "Archive"))
    button(page, "Manual").click()
    audit_dialog(page, "table")
    tab.send(
        run,
        script(
            write(service.project / "b"),
            tool("AskUserQuestion", questions=[question("Wood?", "Wood", "Oak", "Ash")]),
        ),
    )
    tab.send(run, "queued")
    expect(button(page, "Allow")).to_be_enabled()
    audit(page, page.locator(".queue"))
    button(page, "Deny").click()
    expect(button(page, "Decline")).to_be_enabled()
    audit_dialog(page, "fieldset")
    replay = visit(f"/replay/{session}", **options)
    audit(replay, thread(replay))
    home = visit(**options)
    audit(home, runs(home))
    home.get_by_role("link", name="New run").click()
    button(home, "project").click()
    audit(home, home.locator(".latest"))
    button(home, "Browse…").click()
    audit_dialog(home, "li")
    service.settings({"hooks": hook("Stop", "true")}, service.folder("wary"))
    open_folder(home, "~/wary")
    audit_dialog(home, "li")
    for path, showing in (
        ("/projects", ".rows"),
        (f"/projects?cwd={service.project}", ".rows"),
        ("/active", ".placeholder"),
        ("/archived", ".placeholder"),
        ("/settings", ".preferences"),
        ("/usage", ".plot"),
        ("/search?q=theirs", "mark"),
        ("/machines", ".add-machine"),
        ("/devices", ".sheet"),
        ("/diagnostics", ".findings"),
        (f"/diagnostics?session={session}", ".findings"),
        ("/maintenance", ".tree"),
    ):
        home.goto(service.url + path)
        audit(home, home.locator(showing))
    home.keyboard.press("Control+k")
    audit_dialog(home, "[role=option]")
    tab.call("stop", run=run)
    audit(page, button(page, "Resume"))
    stranger = visit(signed_in=False, **options)
    audit(stranger, stranger.get_by_text("etabli url"))


def test_the_main_job_needs_no_pointer(service, visit):
    page = visit()

    def press(control):
        expect(control).to_be_enabled()
        for _ in range(60):
            if control.evaluate("it => it === document.activeElement"):
                return page.keyboard.press("Enter")
            page.keyboard.press("Shift+Tab")
        raise AssertionError(f"{control} is out of the keyboard's reach")

    expect(page.get_by_role("textbox", name="Folder")).to_be_focused()
    page.keyboard.type("~/project\n")
    expect(box(page)).to_be_focused()
    page.keyboard.insert_text(
        script(
            write(service.project / "a"),
            tool("AskUserQuestion", questions=[question("Wood?", "Wood", "Oak", "Ash")]),
        )
    )
    page.keyboard.press("Enter")
    press(button(page, "Allow"))
    expect(button(page, "Decline")).to_be_enabled()
    for key in ("Tab", "Tab", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".answers .given")).to_have_text("Ash")
    expect(box(page)).to_be_focused()
    expect(page.locator(".tool .diff")).to_contain_text("written")
    press(page.locator(".tool summary").first)
    expect(page.locator(".tool .diff")).to_have_count(0)
    press(button(page, "Stop"))
    press(button(page, "Resume"))
    expect(box(page)).to_be_focused()
