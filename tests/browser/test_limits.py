"""A run's limits in the page: chosen as it opens, met, and changed."""

from playwright.sync_api import expect

from etabli.ops.scripted.environment import as_subscriber
from tests.support.axe import audit
from tests.support.page import box, button, open_folder, row, say, thread
from tests.support.scripts import bash, script


def test_a_run_s_limits_are_chosen_met_and_changed(instance, visit):
    instance.env = as_subscriber(instance.env)
    tab = instance.start("--max-sessions", 1).tab()
    page = visit("/")
    dialog = page.get_by_role("dialog", name="Limits")
    cap = dialog.get_by_role("textbox", name="Spending cap")
    agent = page.get_by_role("combobox", name="Agent")
    agent.select_option("agent:codex")
    button(page, "Limits").click()
    expect(cap).to_be_disabled()
    expect(cap).to_have_accessible_description("Only Claude Code can do this, and not in a terminal.")
    button(dialog, "Cancel").click()
    agent.select_option("page")
    button(page, "Limits").click()
    cap.fill("five")
    cap.press("Enter")
    audit(page, dialog.get_by_role("alert"))
    cap.fill("0.5")
    dialog.get_by_role("combobox", name="Unanswered requests").select_option("never")
    button(dialog, "Save").click()
    open_folder(page, instance.project)

    expect(box(page)).to_be_focused()
    say(page, script(bash("touch a") | {"usage": {"output_tokens": 100_000}}))
    expect(page.get_by_role("timer")).to_have_attribute("title", "Time waited. This request has no deadline")
    (run,) = tab.call("list_runs")
    tab.call("set_title", run=run["run"], title="Nightly build")
    tab.call("start", folder=str(instance.project), text="Behind")
    row(page, "Behind").click()
    page.locator(".dock").get_by_role("link", name="Nightly build").click()
    button(page, "Allow").click()

    notice = page.get_by_role("region", name="Spending cap")
    audit(page, notice.get_by_text("spent of $0.50"))
    expect(thread(page)).to_contain_text("Stopped here")
    button(notice, "Raise the cap…").click()
    cap.fill("20")
    cap.press("Enter")
    expect(thread(page)).to_contain_text("echo: Continue where you left off.")

    say(page, script({"limit": 7000}))
    notice = page.get_by_role("region", name="Usage limit")
    button(notice, "Go on after the reset").click()
    audit(page, notice.get_by_text("goes on by itself"))
    expect(row(page, "Nightly build")).to_contain_text("goes on at")
    button(notice, "Call off").click()
    tab.row(run["run"], outcome="limited", continues_at=None, continue_after_limit=True)
