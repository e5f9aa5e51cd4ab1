import pytest
from playwright.sync_api import expect

from etabli.workers.drivers.claude.files import find_cli
from tests.support.files import executable
from tests.support.page import button
from tests.support.scripts import gate


@pytest.mark.parametrize("height", [844, 664])
def test_a_dialog_of_the_start_stays_in_sight_above_its_card(instance, visit, height):
    late = executable(instance.home / "late", f'{gate("go")}; exec {find_cli(None)} "$@"')
    run = instance.start("--cli-path", late).tab().open(instance.project, terminal=True)
    page = visit(f"/?run={run}", phone=True, viewport={"width": 390, "height": height})
    rows = page.locator(".xterm-rows > div")
    expect(rows.first).to_be_attached()
    (instance.project / "go").touch()
    expect(button(page, "Allow")).to_be_visible()
    for line in ("No, exit", "Yes, I trust this folder", "esc to cancel"):
        expect(rows.filter(has_text=line)).to_be_in_viewport(ratio=0.9)
    button(page, "Allow").tap()
    expect(rows.filter(has_text="manual mode on")).to_be_in_viewport(ratio=0.9)
