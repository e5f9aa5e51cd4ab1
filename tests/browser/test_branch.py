"""Three runs, from their edits to nothing left, by the controls under Changes."""

import contextlib
import re

from playwright.sync_api import expect

from tests.browser.steps import open_changes
from tests.support.axe import audit
from tests.support.forge import HOME, Forge, check_run
from tests.support.page import button, choose_step, thread
from tests.support.shop import Shop, Tree


def changes(visit, run, **options):
    page = visit(f"/?run={run}", **options)
    open_changes(page)
    return page, page.get_by_role("region", name="Branch"), page.get_by_role("dialog")


def start(service, tab, branch, title):
    run = tab.open(service.project, worktree=branch)
    tab.call("set_title", run=run, title=title)
    return run, Tree(tab.state(run)["run"]["cwd"], service.env)


def test_two_runs_conflict_and_one_is_merged_then_the_other(service, tab, visit):
    shop = Shop(service.home, service.env)
    first, round_ = start(service, tab, "round", "Round the prices")
    second, tax = start(service, tab, "tax", "Add <b>VAT</b>")
    round_.edit("cart.js", 1, "rounded").write({"src/é.js": "x\n", "notes.md": "mine\n"}).git(
        "add", "notes.md"
    )
    (round_.path / "price.js").rename(round_.path / "cost.js")
    tax.edit("cart.js", 1, "taxed").commit("Add VAT")

    page, bar, dialog = changes(visit, first)
    expect(bar).to_contain_text("Conflicts with Add <b>VAT</b>")
    expect(bar).to_contain_text("Level with main · 4 files to commit")
    audit(page, bar)
    button(page, "Close the pane").click()
    button(page, re.compile(r"^Changes \+3 .2 Conflicts$")).click()
    assert service.json("changes", first)["conflicts"] == [{"path": "cart.js", "with": second}]

    hook = round_.hook("pre-commit", "echo 'lint: @cart.js has no semicolon'; exit 1")
    button(bar, "Commit…").click()
    message = dialog.get_by_role("textbox", name="Commit message")
    expect(message).to_be_focused()
    ticks = dialog.get_by_role("checkbox")
    expect(ticks.first).to_be_checked(indeterminate=True)
    expect(ticks.nth(1)).to_have_accessible_name("notes.md staged")
    expect(ticks.nth(1)).not_to_be_checked()
    expect(ticks.nth(3)).to_have_accessible_name("price.js → cost.js renamed")
    button(dialog, "Ask the agent to draft it").click()
    expect(message).to_have_value(re.compile(r"src/é\.js"))
    message.fill("Round the prices")
    audit(page, dialog)
    button(dialog, "Commit 3 files").click()
    expect(bar).to_contain_text("The pre-commit hook failed")
    audit(page, bar)
    button(bar, "Send to the agent").click()
    expect(thread(page).locator(".prompt").last).to_contain_text("cart.js has no semicolon")
    hook.unlink()
    page.reload()
    button(bar, "Commit…").click()
    expect(button(dialog, "Commit 3 files")).to_be_enabled()
    message.press("Control+Enter")
    expect(bar).to_contain_text("Still staged, and not committed: notes.md.")
    assert (round_.git("log", "-1", "--format=%s"), round_.status) == ("Round the prices", ["M  notes.md"])

    choose_step(bar, "Merge…")
    button(dialog, "Squash into one").click()
    expect(message).to_have_value("Round the prices")
    audit(page, dialog)
    button(dialog, "Squash and merge").click()
    expect(bar).to_contain_text("Merged into main")
    round_.write({".etabli.toml": 'teardown = "echo >>$HOME/down"'})
    button(page, "Comment on line 1").first.click()
    page.keyboard.type("One more thing")
    button(page, "Add to the review").click()
    choose_step(bar, "Finish…")
    expect(dialog).to_contain_text("You have not sent your review, of 1 comment.")
    expect(dialog).to_contain_text("changed: notes.md")
    audit(page, dialog)
    for keys in ("Enter", "Control+Enter"):
        dialog.get_by_role("checkbox", name="teardown").press(keys)
    expect(button(dialog, "Discard and finish")).to_have_attribute("aria-busy", "false")
    button(dialog, "Discard and finish").click()
    button(page, "Agree and run").click()
    expect(page.get_by_role("region", name="Changes")).to_contain_text("Deleted the branch round")
    audit(page, page.get_by_role("region", name="Changes"))

    page, bar, dialog = changes(visit, second, phone=True)
    expect(bar).to_contain_text("Conflicts with main")
    button(bar, "Merge…").click()
    button(dialog, "Merge").click()
    expect(bar).to_contain_text("Nothing was changed, since these files conflict with main")
    audit(page, bar)
    button(bar, "Ask the agent to resolve").click()
    expect(page.locator(".prompt").last).to_contain_text("then merge `main` into this branch")
    tax.git("merge", "main", check=False)
    button(bar, "Ask the agent to complete it").click()
    expect(page.locator(".prompt").last).to_contain_text("A git merge is under way")
    expect(bar).not_to_contain_text("Nothing was changed")
    tax.git("checkout", "--ours", "cart.js")
    tax.write({"src/é.js": "x\nadapted\n"}).commit("Merge main")
    own = {each["path"]: each["added"] for each in service.json("changes", second)["files"]}
    assert own == {"cart.js": 1, "src/é.js": 1}, "what main brought is not this run's"
    expect(bar).not_to_contain_text("conflict", ignore_case=True)
    button(bar, "Merge…").click()
    button(dialog, "Merge").click()
    expect(bar).to_contain_text("Merged into main")
    tax.write({".etabli.toml": "teardown = ["})
    choose_step(bar, "Finish…")
    expect(dialog).to_contain_text(re.compile("toml cannot be used: .* No teardown will run"))
    button(dialog, "Discard and finish").click()
    expect(page.get_by_role("heading", name="Finished")).to_be_visible()
    assert (shop.main.read("cart.js")[:5], (service.home / "down").read_text()) == ("taxed", "\n")
    assert shop.main.git("for-each-ref", "--format=%(refname:short)", "refs/heads", "refs/etabli") == "main"
    assert not tax.path.parent.exists()
    button(page, "Files").click()
    expect(page.get_by_role("region", name="Files")).to_contain_text("tax does not exist")


def test_a_pull_request_is_opened_and_its_failing_check_goes_to_the_agent(service, tab, visit):
    shop = Shop(service.home, service.env)
    run, work = start(service, tab, "fix/badge", "Show the cart's badge")
    work.write({"badge.js": "x\n"}).commit("Show a badge\n\nOn the cart.")
    with contextlib.closing(Forge(shop)) as forge:
        forge.checks = [check_run("lint", "SUCCESS", 8), check_run("test", "FAILURE", 7)]
        forge.line_comments = [
            {"id": 5, "user": {"login": "ana"}, "body": "Hide it at <b>0</b>.", "path": "badge.js", "line": 1}
        ]
        page, bar, dialog = changes(visit, run)
        button(bar, "Pull request…").click()
        expect(dialog.get_by_role("textbox")).to_have_value("Show a badge\n\nOn the cart.")
        audit(page, dialog)
        button(dialog, "Push and open").click()
        expect(bar.get_by_role("link", name="Open the page")).to_have_attribute("href", f"{HOME}/pull/1")
        line = button(bar, re.compile("^Pull request #1 Open 1 check failed"))
        expect(line).to_be_visible()
        audit(page, bar)
        expect(button(bar, "Finish…")).to_have_count(0)
        button(bar, "See the checks").click()
        page.keyboard.press("Escape")
        line.click()
        audit(page, dialog)
        button(dialog.get_by_role("region", name="Checks"), "Send to the agent").click()
        expect(page.locator(".prompt").last).to_contain_text("FAIL cart.test.js: expected 19.99")
        button(dialog.get_by_role("region", name="Comments"), "Send to the agent").click()
        expect(page.locator(".prompt").last).to_contain_text("Hide it at <b>0</b>.")

        page.keyboard.press("Escape")
        work.git("commit", "-q", "--amend", "-m", "Reworded")
        button(bar, "Push").click()
        button(bar, "Send to the agent").click()
        expect(page.locator(".prompt").last).to_contain_text("[rejected]")

    left = shop.worktree("left").write({"draft.md": "x"})
    page.goto(f"{service.url}/settings")
    disk = page.get_by_role("region", name="Worktrees on disk")
    expect(disk).to_contain_text(re.compile(r"Show the cart's badge.*kB in 2 worktrees\."))
    audit(page, disk)
    button(disk, "Remove left").click()
    expect(dialog).to_contain_text("untracked: draft.md")
    dialog.get_by_role("button", name="Discard").click()
    expect(disk).to_contain_text("in 1 worktree.")
    assert not left.path.exists()
