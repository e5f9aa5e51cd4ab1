"""One prompt for Claude Code, Codex and OpenCode, until one's work is merged, by the page alone."""

import re

import msgspec
import pytest
from playwright.sync_api import expect

from etabli.ops.scripted.script import Step
from tests.browser.steps import open_changes
from tests.support.axe import audit
from tests.support.page import button, row, runs
from tests.support.scripts import ALLOW_BASH, bash, script, write
from tests.support.shop import Shop
from tests.support.tab import texts
from tests.support.waiting import PATIENCE

_PRICE = "export function price(cents) {{\n  return {};\n}}\n"
_FILES = {"price.js": _PRICE.format("cents / 100"), ".gitignore": ".env\n"}
_ROUNDED = {
    "claude": "Math.round(cents) / 100",
    "codex": "Math.floor(cents) / 100",
    "opencode": "cents.toFixed(2)",
}
_FINDING = "`toFixed` gives a **string**, and the cents are not divided."


def _author(tab):
    def next_step(turn):
        if turn.prompt.startswith("Review the change"):
            return Step(text=_FINDING if "+  return cents.toFixed(2);" in turn.prompt else "I got no diff.")
        if turn.prompt.startswith("Another agent has reviewed"):
            return Step(text="You are right." if _FINDING in turn.prompt else "I got no findings.")
        agents = {run["cwd"]: run["agent"] for run in tab.call("list_runs") if not run["reviews"]}
        if turn.steps_taken or turn.folder not in agents:
            return Step(text="Round the prices")
        content = _PRICE.format(_ROUNDED[agents[turn.folder]])
        return msgspec.convert(write(f"{turn.folder}/rounded.js", content), Step)

    return next_step


def test_three_agents_are_compared_one_reviews_another_and_one_is_kept(agents, service, tab, visit):
    shop = Shop(service.home, service.env, _FILES)
    service.model.author = _author(tab)
    page = visit("/new")
    page.get_by_role("textbox", name="Folder").fill(str(service.project))
    page.get_by_role("textbox", name="Prompt").fill("Round the prices")
    button(page, "Compare").click()
    button(page, "Add a run").click()
    page.get_by_role("combobox", name="Agent of run 2").select_option("codex")
    page.get_by_role("combobox", name="Agent of run 3").select_option("opencode")
    expect(page.get_by_role("combobox", name="Mode", exact=True)).to_have_text("AskEditsPlan")
    expect(page.get_by_role("combobox", name="Sandbox")).to_have_count(0)
    button(page, "Start").click()

    names = {"claude": "Claude Code", "codex": "Codex", "opencode": "OpenCode"}
    cards = {agent: page.get_by_role("region", name=name, exact=True) for agent, name in names.items()}
    diffs = {agent: page.get_by_role("group", name=f"rounded.js, by {name}") for agent, name in names.items()}
    for agent, card in cards.items():
        # Three agents start at once, and OpenCode alone takes seconds of a core.
        button(card, "Allow").click(timeout=3 * PATIENCE * 1000)
        expect(diffs[agent]).to_contain_text(_ROUNDED[agent])
    expect(runs(page)).to_contain_text(["Compare 3 runs", *names.values()])
    boxes = [diff.bounding_box() for diff in diffs.values()]
    assert len({box["y"] for box in boxes}) == 1
    assert boxes[0]["x"] < boxes[1]["x"] < boxes[2]["x"]
    listed = {run["agent"]: run for run in tab.call("list_runs")}
    assert len({run["cwd"] for run in listed.values()}) == 3

    dialog = page.get_by_role("dialog")
    page.keyboard.press("Control+k")
    dialog.get_by_role("combobox").fill("prices codex")
    expect(dialog.get_by_role("option")).to_contain_text(["Codex · project"])
    page.keyboard.press("Escape")
    button(cards["opencode"], "Review…").click()
    dialog.get_by_role("combobox", name="Reviewer", exact=True).select_option("codex")
    button(dialog, "Start the review").click()
    review = cards["opencode"].get_by_role("region", name="Review by Codex")
    expect(review).to_contain_text("gives a string")
    button(review, "Send the findings to OpenCode").click()
    cards["opencode"].get_by_text("Last answer").click()
    tab.wait(
        tab.watch(listed["opencode"]["run"]), lambda state: state["thread"][-1]["text"] == "You are right."
    )
    page.mouse.move(0, 0)
    for run in listed.values():
        tab.row(run["run"], state="ready", unread=False)

    page.set_viewport_size({"width": 390, "height": 844})
    audit(page, diffs["opencode"])
    button(cards["claude"], "Keep…").click()
    expect(dialog).to_contain_text("their worktrees removed: Codex, OpenCode")
    dialog.get_by_role("textbox").fill("Round to the cent")
    button(dialog, "Keep and merge").click()
    expect(page.get_by_text("The work of Claude Code is kept.")).to_be_visible()
    expect(cards["codex"]).to_have_count(0)

    assert shop.main.git("log", "--format=%s", "main") == "Round to the cent\nStart"
    assert _ROUNDED["claude"] in shop.main.read("rounded.js")
    assert [run["agent"] for run in tab.call("list_runs", which="all")] == ["claude"]
    assert len(shop.main.git("worktree", "list").splitlines()) == 2
    for agent in ("codex", "opencode"):
        assert _ROUNDED[agent] in shop.main.git("show", f"{listed[agent]['worktree']}:rounded.js")
        assert service.processes(listed[agent]["run"]) == []


@pytest.mark.long
@pytest.mark.timeout(300)
def test_on_another_machine_a_line_gets_a_comment_and_a_conflict_spares_the_other_run(
    service, machine, visit
):
    far = machine.instance.start()
    shop = Shop(far.home, far.env, _FILES)
    far.settings(ALLOW_BASH)
    machine.join(service)
    work = script(bash("echo $ETABLI_RUN > price.js; seq 3000 > long.txt"))
    agents = ("--agent", "claude:opus", "--agent", "claude:haiku")
    first, second = service.run("run", "--machine", "desk", far.project, work, *agents).split()
    tab, page = far.tab(), visit("/")
    row(page, "Compare 2 runs").click()
    cards, dialog = page.get_by_role("region", name=re.compile("^Claude · ")), page.get_by_role("dialog")
    expect(page.get_by_role("group", name="long.txt", exact=True)).to_contain_text("the same in all")
    assert page.locator(".line").count() < 500
    button(page, re.compile("long.txt")).click()

    diff = page.get_by_role("group", name=re.compile("price.js, by Claude · haiku"))
    button(diff, "Comment on line 1").click()
    diff.get_by_role("textbox").fill("Not a price")
    button(page, "Send the review").click()
    tab.wait(
        tab.watch(second), lambda state: "Not a price" in texts(state, "prompt")[-1] and not state["turn"]
    )

    cards.first.get_by_role("link", name="Conversation").click()
    open_changes(page)
    button(page, "Have another agent review it").click()
    button(dialog, "Start the review").click()
    button(page, "Send the findings to Claude Code").click()
    expect(button(page, "Findings sent")).to_be_visible()
    service.run("wait", first)
    page.get_by_role("main").get_by_role("link", name="Compare 2 runs").click()

    shop.main.write({"price.js": "theirs\n"}).commit()
    button(cards.first, "Keep…").click()
    button(dialog, "Keep and merge").click()
    expect(button(page, "Ask the agent to resolve")).to_be_visible()
    assert len(tab.call("list_runs", which="all")) == 3
    button(cards.first, "Keep…").click()
    button(dialog, "Do not merge").click()
    dialog.get_by_role("checkbox").uncheck()
    expect(dialog.get_by_role("alert")).to_contain_text("long.txt")
    button(dialog, "Discard and keep").click()
    button(cards.first, "Finish…").click()
    button(dialog, "Finish").click()
    expect(page.get_by_role("heading", name="No run of this group is on the list")).to_be_visible()
    assert (shop.main.read("price.js"), len(shop.main.git("branch").splitlines())) == ("theirs\n", 2)
