import time

from playwright.sync_api import expect

from etabli.ops.scripted.environment import as_subscriber
from tests.support.page import panel_tab, runs
from tests.support.scripts import script, tool


def test_the_agents_timers_and_each_window_of_a_subscription_are_shown(instance, visit):
    instance.env = as_subscriber(instance.env)
    tab, reset = instance.start().tab(), int(time.time()) + 9000
    run = tab.open(instance.project)
    told = {
        "status": "allowed",
        "5h-utilization": 0.42,
        "5h-reset": reset,
        "7d-utilization": 0.61,
        "7d-reset": reset + 300_000,
    }
    headers = {f"anthropic-ratelimit-unified-{name}": str(value) for name, value in told.items()}
    nightly = tool("CronCreate", cron="7 3 * * *", prompt="Run the whole suite, and report what fails")
    wake_up = tool("ScheduleWakeup", delaySeconds=1500, reason="CI", prompt="Look at the deployment")
    tab.turn(run, script(nightly | {"headers": headers}, wake_up))
    page = visit(f"/?run={run}")
    expect(panel_tab(page, "Timers")).to_have_text("Timers 2")
    expect(page.locator(".timers li")).to_contain_text(["At 3:07 AM, every day", "Look at the deployment"])
    expect(runs(page)).to_contain_text("2 timers")
    expect(visit(f"/?run={run}", phone=True).get_by_role("img", name="2 timers")).to_be_visible()
    french = visit(f"/?run={run}", locale="fr-FR")
    expect(french.locator(".timers")).to_contain_text("À 03:07, tous les jours")
    expect(page.locator(".figures.ruled")).to_contain_text("Five-hour limit42% Resets in 2")
    expect(page.locator(".figures.ruled")).to_contain_text("Weekly limit61% Resets in 3")
