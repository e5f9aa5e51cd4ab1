"""The Files pane, and the paths in the thread that lead to it."""

import re

from playwright.sync_api import expect

from tests.support.axe import audit
from tests.support.git import repository
from tests.support.images import png
from tests.support.page import button, card, thread
from tests.support.scripts import script, tool

README = """# Shop

![The logo](docs/logo.png) ![Far](https://example.com/a.png) <img src=x>

[Usage](docs/use.md#été)"""


def test_paths_of_the_thread_and_rows_of_the_tree_open_in_the_viewer(service, tab, visit, host):
    code = "".join(f"export const n{line} = {line};\n" for line in range(1, 301))
    files = {"README.md": README, "docs/logo.png": png(40, 20), "docs/use.md": "Words\n\n" * 99 + "## Été\n"}
    project = repository(service, files | {"src/cart/total.ts": code, ".gitignore": "dist\n"})
    (project / ".env").write_text("KEY=hidden")
    (project / "out").symlink_to(service.home)
    (project / "huge.txt").write_text("".join(f"entry {line}\n" for line in range(1, 300_001)))
    run = tab.open(project)
    answer = "See `src/cart/total.ts:250`, total.ts:7, huge.txt:200000, .env and out/service.log."
    tab.turn(run, script(tool("Read", file_path=str(project / "README.md")), {"text": answer}))
    page = visit(f"/?run={run}")
    pane, marked = page.get_by_role("region", name="Files"), page.locator(".source [aria-current]")
    rows = pane.get_by_role("treeitem")

    def follow(path):
        thread(page).locator(".answer").get_by_role("link", name=path, exact=True).click()

    follow("src/cart/total.ts:250")
    expect(marked).to_have_text("export const n250 = 250;")
    expect(marked).to_be_in_viewport()
    expect(marked.locator(".hljs-keyword").first).to_have_text("export")
    expect(rows).to_have_text(["docs", "src", "cart", "total.ts", ".gitignore", "huge.txt", "README.md"])
    editor = pane.get_by_role("link", name="Open in VS Code")
    where = "file" if host is service else "vscode-remote/ssh-remote+desk.test"
    expect(editor).to_have_attribute("href", f"vscode://{where}{project}/src/cart/total.ts:250")
    audit(page, marked)
    follow("huge.txt:200000")
    expect(marked).to_have_text("entry 200000")
    expect(marked).to_be_in_viewport()
    button(pane, "End").click()
    expect(pane.get_by_text("entry 300000")).to_be_in_viewport()
    follow(".env")
    expect(pane).to_contain_text("named like a secret")
    follow("out/service.log")
    expect(pane).to_contain_text("outside the run's folder")
    follow("total.ts:7")
    expect(marked).to_have_text("export const n7 = 7;")

    (project / "src/cart/total.ts").write_text(code.replace("= 7;", "= 8;"))
    (project / "src/new.ts").touch()
    tab.turn(run, "Go on")
    expect(marked).to_have_text("export const n7 = 8;")
    rows.filter(has_text="new.ts").press("ArrowLeft")
    expect(rows.filter(has_text="src")).to_be_focused()

    card(page, "README.md").get_by_text("README.md").click()
    expect(pane.get_by_role("heading", name="Shop")).to_be_visible()
    expect(pane.locator("img")).to_have_attribute("src", re.compile("^data:image/png"))
    pane.get_by_role("link", name="Usage").click()
    expect(pane.get_by_role("heading", name="Été")).to_be_in_viewport()
    page.reload()
    expect(pane.get_by_role("heading", name="Été")).to_be_in_viewport()

    page.set_viewport_size({"width": 390, "height": 844})
    expect(rows).to_have_count(0)
    button(pane, "All files").click()
    pane.get_by_role("searchbox").fill("logo")
    button(pane, re.compile("logo.png")).click()
    expect(pane.get_by_role("img", name="logo.png")).to_be_visible()
    assert service.run("files", run, "src").split() == ["cart/", "new.ts"]
    assert service.run("files", run, "huge.txt") == (project / "huge.txt").read_text().strip()
