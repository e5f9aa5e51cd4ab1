"""One prompt for Claude Code, Codex and OpenCode, until one's work is merged, by the page alone."""

import msgspec
from playwright.sync_api import expect

from etabli.ops.scripted.script import Step
from tests.support.axe import audit
from tests.support.page import button, runs
from tests.support.scripts import write
from tests.support.shop import Shop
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
    tab.row(listed["opencode"]["run"], state="ready")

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
