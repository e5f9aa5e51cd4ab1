from pathlib import Path

from playwright.sync_api import expect

AXE = Path(__file__).parents[2] / "web" / "node_modules" / "axe-core" / "axe.min.js"

_SERIOUS = """async () => {
    const timed = document.getAnimations().filter(each => each.timeline === document.timeline);
    const settling = timed.filter(each => each.effect.getTiming().iterations === 1);
    await Promise.allSettled(settling.map(each => each.finished));
    const {violations} = await axe.run({resultTypes: ["violations"]});
    return violations
        .filter(each => ["serious", "critical"].includes(each.impact))
        .flatMap(each => each.nodes.map(node => `${each.id}: ${node.html}: ${node.failureSummary}`));
}"""


def audit(page, showing):
    expect(showing.first).to_be_visible()
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text())
    assert page.evaluate(_SERIOUS) == []
    assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]


def audit_dialog(page, showing):
    audit(page, page.get_by_role("dialog").last.locator(showing))
    page.keyboard.press("Escape")
