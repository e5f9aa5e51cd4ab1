"""The Changes pane."""
# The page writes a real minus sign, and a dash in a range.
# ruff: noqa: RUF001

import re

from playwright.sync_api import expect

from tests.browser.steps import open_changes
from tests.support.axe import audit
from tests.support.git import git, repository
from tests.support.images import png
from tests.support.page import button, thread
from tests.support.scripts import ALLOW_BASH, bash, gate, script

CODE = "".join(f"total_{n} = price({n})\n" for n in range(1, 81))


def file_in(pane, path):
    return pane.get_by_role("group", name=path, exact=True)


def test_the_pane_follows_the_agent_and_shows_each_scope_as_git_counts_it(service, tab, visit):
    service.settings(ALLOW_BASH)
    project = repository(service, {"src/a.py": CODE, "logo.png": png(8, 8), "notes": "one\n"})
    (project / "notes").write_text("one\nmine\n")
    run = tab.open(project / "src")
    page = visit(f"/?run={run}")
    pane = open_changes(page)
    expect(pane).to_contain_text("Nothing has changed")
    edit = "sed -i 's/price(5)/cost(5)/; s/^total_60 /  total_60 /' a.py"
    prompt = tab.send(run, script(bash(edit), bash(gate("../../go"))))
    code = file_in(pane, "src/a.py")
    expect(code.locator(".changed")).to_have_text(["price", "cost", "  "])
    expect(code.locator(".added .hljs-number").first).to_have_text("5")
    expect(button(page, "Changes +2 −2")).to_be_visible()
    (service.home / "go").touch()
    tab.finish(run, prompt)

    button(code, "Show the next 20 lines").first.click()
    expect(code).to_contain_text("total_28 =")
    button(code, "Show 28 unchanged lines").click()
    expect(code).to_contain_text("total_40 =")
    button(pane, "Side by side").click()
    expect(code.locator(".row", has_text="cost").locator("code")).to_have_text(
        ["total_5 = price(5)", "total_5 = cost(5)"]
    )
    button(pane, "Ignore whitespace").click()
    expect(code.locator(".added")).to_have_count(1)
    expect(code.locator(".line-counts")).to_have_text("+1 −1")
    button(pane, "Ignore whitespace").click()
    expect(code.locator(".line-counts")).to_have_text("+2 −2")

    code.get_by_role("checkbox", name="Viewed").check()
    page.reload()
    expect(code.get_by_role("checkbox", name="Viewed")).to_be_checked()
    expect(code.locator(".line")).to_have_count(0)
    (project / "logo.png").write_bytes(png(9, 9))
    tab.turn(run, script(bash("echo '# <b>end</b>' >> a.py")))
    expect(code.get_by_role("checkbox", name="Viewed")).not_to_be_checked()
    expect(code).to_contain_text("# <b>end</b>")
    for name, width in (("Before", 8), ("After", 9)):
        expect(pane.get_by_role("img", name=name)).to_have_js_property("naturalWidth", width)
    audit(page, code)

    totals = pane.locator(".summary")
    pane.get_by_role("combobox", name="Scope").select_option(label="Last turn")
    expect(totals).to_have_text("1 file +1 −0")
    pane.get_by_role("combobox", name="Scope").select_option(label="Uncommitted")
    expect(totals).to_have_text("3 files +4 −2")
    page.reload()
    expect(totals).to_have_text("3 files +4 −2")
    assert git(service, "diff", "--shortstat") == "3 files changed, 4 insertions(+), 2 deletions(-)"
    expect(button(page, "Changes +3 −2")).to_be_visible()

    edited = (project / "src/a.py").read_text()
    button(code, "Revert the hunk").first.click()
    expect(button(page, "Changes +2 −1")).to_be_visible()
    assert (project / "src/a.py").read_text() == edited.replace("cost", "price")
    button(pane, "Undo").click()
    expect(code).to_contain_text("cost(5)")
    button(code, "Revert the file").click()
    expect(code).to_have_count(0)
    (project / "src/a.py").write_text("by hand\n")
    button(pane, "Undo").click()
    expect(pane.get_by_role("alert")).to_contain_text("edited since, in a.py")
    button(pane, "Undo anyway").click()
    expect(code).to_contain_text("cost(5)")
    button(pane, "Reverts and restores").click()
    button(page.get_by_role("dialog"), "Undo").click()
    expect(page.get_by_role("dialog")).to_contain_text("There is nothing to undo")
    assert (project / "src/a.py").read_text() == "by hand\n"


def test_comments_follow_their_lines_and_go_out_as_one_message(service, tab, visit):
    project = repository(service, {"a.py": CODE})
    run, file = tab.open(project), project / "a.py"
    file.write_text(CODE.replace("price(5)", "@a.py").replace("price(40)", "cost(40)"))
    page = visit(f"/?run={run}")
    pane = open_changes(page)
    button(pane, "Comment on line 4").drag_to(button(pane, "Comment on line 6"))
    page.keyboard.type("These three\n")
    button(pane, "Comment on old line 40").click()
    page.keyboard.type("This was fine")
    page.keyboard.press("Escape")
    for key in ("ArrowDown", "Shift+ArrowDown", "Enter"):
        page.keyboard.press(key)
    page.keyboard.type("Half wri")

    file.write_text("import os\nimport re\n" + file.read_text().replace("cost(40)", "worth(40)"))
    places = ["lines 6–8", "old line 40", "lines 42–43"]
    expect(pane.locator(".comment .where")).to_have_text(places)
    page.keyboard.type("tten\n")
    page.reload()
    expect(pane.locator(".comment .where")).to_have_text(places)
    expect(pane.locator(".comment").last).to_contain_text("changed since")
    expect(pane.locator(".marked.added").first).to_contain_text("@a.py")
    audit(page, pane)

    # The message cites the file as it is, even from a scope that does not show it.
    pane.get_by_role("combobox", name="Scope").select_option(label="Ignored by git")
    file.write_text("# One more\n" + file.read_text())
    button(pane, "Send the review").click()
    expect(thread(page).locator(".answer")).to_contain_text("Half written")
    assert tab.wait(tab.watch(run), lambda state: state["thread"])["thread"][0]["text"] == (
        "I have reviewed the changes.\n\n"
        "a.py, lines 7–9:\n> total_4 = price(4)\n> total_5 = \u2060@a.py\n> total_6 = price(6)\n"
        "These three\n\n"
        "a.py, old line 40:\n> total_40 = price(40)\nThis was fine\n\n"
        "a.py, lines 43–44 (changed since this comment):\n> total_40 = cost(40)\n> total_41 = price(41)\n"
        "Half written"
    )
    expect(button(pane, "Send the review")).to_have_count(0)


def test_a_phone_draws_only_what_is_near_in_a_large_diff_and_comments_by_taps(service, tab, visit):
    project = repository(service, {"first": "one\n"})
    run = tab.open(project)
    for number in range(150):
        (project / f"file{number:03}.txt").write_text(CODE[:200])
    (project / "long.txt").write_text("".join(f"row {n}\n" for n in range(1, 5001)))
    page = visit(f"/?run={run}", phone=True)
    pane = open_changes(page)
    expect(file_in(pane, "file000.txt")).to_contain_text("total_1")
    assert pane.locator(".changed-file").count() < 20

    button(pane, "List of files").tap()
    listed = pane.get_by_role("navigation", name="List of files")
    audit(page, listed)
    listed.evaluate("list => list.scrollTop = 1e6")
    button(listed, re.compile("long.txt")).tap()
    long = file_in(pane, "long.txt")
    expect(long.get_by_text("row 1", exact=True)).to_be_in_viewport()
    pane.locator(".changed-files").evaluate("list => list.scrollTop = 1e7")
    expect(long.get_by_text("row 5000")).to_be_in_viewport()
    expect(button(long, "Revert the file")).to_be_in_viewport()
    assert pane.locator(".line").count() < 200

    # Files that come above the view do not move it.
    for number in range(20):
        (project / f"added{number}.txt").write_text(CODE)
    expect(pane.locator(".summary")).to_contain_text("171 files")
    expect(long.get_by_text("row 5000")).to_be_in_viewport()
    for line in ("row 4990", "row 4992"):
        long.get_by_text(line).tap()
    page.keyboard.type("Too long")
    button(pane, "Add to the review").tap()
    button(pane, "Send the review").tap()
    expect(thread(page).locator(".prompt")).to_contain_text("long.txt, lines 4990–4992:")
    expect(pane).to_be_hidden()
