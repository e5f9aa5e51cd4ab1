"""The README and the manual lead nowhere that does not exist, and the contents lead to every page."""

import re
from functools import cache
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
README = ROOT / "README.md"
PAGES = sorted(ROOT.glob("docs/**/*.md"))
PARSER = MarkdownIt().enable("table")


@cache
def blocks(page):
    return PARSER.parse(page.read_text())


def spans(page, *types):
    return [span for block in blocks(page) for span in block.children or () if span.type in types]


@cache
def anchors(page):
    """As forges make them from headings, and as web/src/text/headings.ts does."""
    found = blocks(page)
    headings = [found[index + 1] for index, block in enumerate(found) if block.type == "heading_open"]
    words = ("".join(span.content for span in heading.children) for heading in headings)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in words}


def targets(page):
    """The file and the anchor of each link and image that stays in the repository."""
    for span in spans(page, "link_open", "image"):
        address = PARSER.normalizeLinkText(span.attrs.get("href") or span.attrs["src"])
        if not re.match(r"\w+:", address):
            path, _, anchor = address.partition("#")
            yield ((page.parent / path).resolve() if path else page), anchor


@pytest.mark.parametrize("page", [README, *PAGES], ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_anchor_and_image_resolves(page):
    broken = [
        f"{file.relative_to(ROOT)}#{anchor}"
        for file, anchor in targets(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    assert broken == []


def test_the_contents_list_every_page_once_under_its_title():
    contents = README.read_text().partition("\n## Manual\n")[2]
    rows = re.findall(r"^\| \[(.+?)\]\((.+?)\)", contents, re.MULTILINE)
    titles = [(page, page.read_text().partition("\n")[0].removeprefix("# ")) for page in PAGES]
    assert sorted((ROOT / path, title) for title, path in rows) == titles


def test_every_picture_is_shown_and_described():
    shown = {
        (page.parent / image.attrs["src"]).resolve()
        for page in (README, *PAGES)
        for image in spans(page, "image")
        if image.content
    }
    assert shown == {file for file in ROOT.glob("docs/**/*.*") if file.suffix != ".md"}
