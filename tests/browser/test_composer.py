import base64
import contextlib
import re
import signal

import pytest
from playwright.sync_api import expect

from tests.support.images import png
from tests.support.page import box, button, say, thread
from tests.support.waiting import until

_TRANSFER = """data => {
    const transfer = new DataTransfer();
    const bytes = Uint8Array.from(atob(data), character => character.charCodeAt(0));
    transfer.items.add(new File([bytes], "a.png", {type: "image/png"}));
    return transfer;
}"""


def pick(page, *files):
    with page.expect_file_chooser() as chooser:
        button(page, "Attach images or files").click()
    chooser.value.set_files([{"name": name, "mimeType": type, "buffer": data} for name, type, data in files])


def transfer(page, image):
    return page.evaluate_handle(_TRANSFER, base64.b64encode(image).decode())


def test_images_come_by_button_paste_or_drop_survive_a_reload_and_go_before_the_text(service, page):
    attached = page.get_by_role("list", name="Attached images").get_by_role("listitem")
    pick(page, ("a.png", "image/png", png(56, 28)), ("unwanted.png", "image/png", png(9, 9)))
    paste = "(box, clipboardData) => box.dispatchEvent(new ClipboardEvent('paste', {clipboardData}))"
    box(page).evaluate(paste, transfer(page, png(100, 50)))
    thread(page).dispatch_event("drop", {"dataTransfer": transfer(page, png(300, 200, noise=True))})
    expect(attached).to_have_count(4)
    button(page, "Remove image 2").click()
    box(page).fill("look")
    other = page.context.new_page()
    other.goto(page.url)
    expect(other.locator(".attached li")).to_have_count(3)
    page.reload()
    expect(attached).to_have_text([re.compile(r"PNG \d+\sB"), re.compile(r"PNG"), re.compile(r"PNG 176")])
    box(page).press("Enter")
    expect(thread(page)).to_contain_text("echo: look [3 images]")
    expect(attached).to_have_count(0)
    sent = next(each["content"] for each in service.requests[-1]["messages"] if each["role"] == "user")
    kinds = [block.get("text", "image").strip() for block in sent]
    assert [kind for kind in kinds if kind in ("image", "look")] == ["image", "image", "image", "look"]
    captions = ["56\u00d728 · 2 tokens", "100\u00d750 · 8 tokens", "300\u00d7200 · 88 tokens"]
    expect(page.locator("figcaption")).to_contain_text(captions)
    page.get_by_role("link", name="Replay").click()
    expect(page.locator("figcaption")).to_contain_text(captions)
    button(page, "Image 3").click()
    expect(page.get_by_role("dialog").get_by_role("img")).to_have_js_property("naturalWidth", 300)


def test_an_image_that_cannot_be_sent_is_refused_by_name_and_costs_only_itself(page):
    for count, (file, reason) in enumerate(
        (
            (("huge.png", "image/png", png(1500, 1200, noise=True)), r"huge.png weighs 5.2\sMB"),
            (("cut.png", "image/png", b"\x89PNG"), "cut.png cannot be read"),
        ),
        start=1,
    ):
        pick(page, file, ("fine.png", "image/png", png(8, 8)))
        expect(page.get_by_role("alert")).to_contain_text(re.compile(reason))
        expect(page.locator(".attached li")).to_have_count(count)


def test_at_opens_the_folder_as_a_tree_anywhere_and_again(service, page):
    for name in ("src/main.py", "src/api/users.ts", "docs/my notes.md", "README.md", ".env"):
        (service.project / name).parent.mkdir(parents=True, exist_ok=True)
        (service.project / name).write_text(f"Inside {name}")
    lines, selected = page.get_by_role("treeitem"), page.get_by_role("treeitem", selected=True)
    page.keyboard.type("See @")
    expect(lines).to_have_text(["docs", "src", "README.md"])
    for key in ("ArrowDown", "ArrowRight"):
        page.keyboard.press(key)
    expect(lines).to_have_text(["docs", "src", "api", "main.py", "README.md"])
    page.keyboard.press("ArrowLeft")
    expect(lines).to_have_count(3)
    lines.first.locator(".twist").click()
    page.get_by_role("treeitem", name="my notes.md").click()
    page.keyboard.type("and @sausrs")
    expect(lines).to_have_text(["src", "api", "users.ts"])
    expect(selected).to_have_text("users.ts")
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("Enter")
    expect(box(page)).to_have_value('See @"docs/my notes.md" and @src/api/ ')
    page.keyboard.type("not @.env")
    expect(page.get_by_text("No file matches")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.locator(".menu")).to_have_count(0)
    page.keyboard.press("Enter")
    expect(thread(page)).to_contain_text("Attached docs/my notes.md")
    assert "Inside docs/my notes.md" in str(service.requests[-1])


def test_slash_starts_the_cli_and_lists_its_commands_as_they_change(service, page):
    commands = service.folder("project/.claude/commands")
    (commands / "zeal.md").write_text("---\ndescription: Work with zeal\n---\nBe zealous")
    assert service.json("ls")[0]["cli_pid"] is None
    page.keyboard.type("/ze")
    options = page.get_by_role("option")
    expect(options).to_contain_text(["Work with zeal"])

    def is_offered_once_saved():
        """The CLI lists its commands just before it starts to watch them, and misses a save in between."""
        (commands / "zest.md").write_text("Add zest")
        with contextlib.suppress(AssertionError):
            expect(options).to_contain_text(["/zeal", "/zest"], timeout=8000)
            return True

    until(is_offered_once_saved)
    for key in ("ArrowDown", "Tab"):
        page.keyboard.press(key)
    expect(box(page)).to_have_value("/zest ")
    page.keyboard.press("Enter")
    expect(thread(page)).to_have_text(re.compile(r"^/zest\s*echo: Add zest"))


def test_model_compact_and_clear(service, page, visit):
    say(page, "hello")
    say(page, "/model haiku")
    expect(page.get_by_role("combobox", name="Model")).to_have_value("haiku")
    say(page, "/compact")
    expect(page.locator(".boundary")).to_have_text("Conversation compacted")
    expect(thread(page)).to_contain_text("echo: hello")
    old = service.json("ls")[0]["session"]
    say(page, "/clear")
    expect(thread(page)).to_have_text(re.compile("^Conversation cleared[^/]*$"))
    expect(page).to_have_url(re.compile(f"session=(?!{old})"))
    assert service.json("ls")[0]["session"] in page.url
    home = visit()
    button(home, "project").click()
    expect(home.locator(".latest")).to_contain_text("hello")


@pytest.mark.parametrize(
    ("typed", "key", "chosen"),
    [("/compa", "Enter", "/compact "), ("/compa", "Tab", "/compact "), ("@note", "Enter", "@notes.md ")],
)
def test_a_key_that_comes_before_its_list_waits_for_it(service, page, typed, key, chosen):
    (service.project / "notes.md").touch()
    service.freeze()
    box(page).fill(typed)
    box(page).press(key)
    service.process.send_signal(signal.SIGCONT)
    expect(box(page)).to_have_value(chosen)


def test_tabs_of_one_browser_share_the_draft(page):
    other = page.context.new_page()
    other.goto(page.url)
    box(page).fill("half a thought")
    expect(box(other)).to_have_value("half a thought")
    box(other).press("Enter")
    expect(box(page)).to_have_value("")
