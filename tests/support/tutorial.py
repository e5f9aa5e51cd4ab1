"""Plays docs/tutorial.md on the demo, for its test and for its pictures.

The tutorial's text is in charge. Each label that it puts in bold must be pressed or seen here, in the same
order, and all that is typed or run is taken from its code blocks.
"""

import collections
import re
import subprocess
from pathlib import Path

from markdown_it import MarkdownIt
from playwright.sync_api import expect

from tests.support.page import bar, button, runs, thread

DOCS = Path(__file__).parents[2] / "docs"


def _cues(markdown):
    for block in MarkdownIt().parse(markdown):
        if block.type == "fence":
            yield "code", block.content.strip()
        for index, span in enumerate(spans := block.children or []):
            if span.type == "strong_open":
                yield "label", "".join(_words(spans[index + 1 :]))


def _words(spans):
    for span in spans:
        if span.type == "strong_close":
            return
        yield " " if span.type == "softbreak" else span.content


class Reader:
    """Follows the steps that come after the demo's start. `on_picture` gets a name, and what to show."""

    def __init__(self, page, environment, on_picture=lambda name, part=None: None):
        text = (DOCS / "tutorial.md").read_text()
        self._cues = collections.deque(_cues(text[text.index("\n## 2.") : text.index("\n## Go on")]))
        self._page, self._environment, self._picture = page, environment, on_picture
        self._dialog = page.get_by_role("dialog")
        self._changes = page.get_by_role("region", name="Changes", exact=True)
        self._request = page.locator(".request")

    def follow(self):
        self._look_around()
        self._ask()
        self._approve()
        self._review()
        self._merge()
        self._check_with_git()
        assert not self._cues, "The tutorial has steps that are not played"

    def _label(self, label):
        assert self._cues.popleft() == ("label", label)
        return label

    def _code(self):
        kind, code = self._cues.popleft()
        assert kind == "code", f"The tutorial names {code} here"
        return code

    def _press(self, label):
        button(self._page, self._label(label)).click()

    def _see(self, label, where):
        expect(where).to_contain_text(self._label(label))

    def _look_around(self):
        self._see("Inbox", self._page.get_by_role("main"))
        self._picture("inbox")

    def _ask(self):
        page = self._page
        page.get_by_role("link", name=self._label("New run"), exact=True).click()
        expect(page.get_by_role("heading", name="New run", level=1)).to_be_visible()
        expect(page.get_by_role("textbox", name="Folder")).to_have_value("~/bakery")
        form = page.locator(".open-form form")
        self._see("This checkout", form)
        page.get_by_role("combobox", name="Work in").select_option(label=self._label("A new worktree"))
        expect(form).to_contain_text("From main")
        self._prompt = self._code()
        page.get_by_role("textbox", name="Prompt").fill(self._prompt)
        self._picture("new-run", form)
        self._press("Start")
        expect(bar(page)).to_contain_text("add-a-delivery-fee")

    def _approve(self):
        self._see("Waiting for you", bar(self._page))
        self._see("Edit this file?", self._request)
        expect(button(self._request, "Allow")).to_be_enabled()
        self._picture("request", self._request)
        self._press("Allow")
        self._see("Run this command?", self._request)
        self._press("Allow")
        self._see("Done", bar(self._page))
        expect(thread(self._page)).to_contain_text("17.40")

    def _review(self):
        page = self._page
        button(page, re.compile(f"^{self._label('Changes')} [+]")).click()
        expect(self._changes).to_contain_text("Decimal(2.90)")
        button(page, f"Comment on line {self._label('24')}").click()
        page.get_by_role("textbox", name="Comment").fill(self._code())
        self._press("Add to the review")
        self._picture("comment", self._changes)
        self._press("Send the review")
        expect(button(self._request, "Allow")).to_be_enabled()
        self._picture("overview")
        self._press("Allow")
        expect(self._changes).to_contain_text('DELIVERY_FEE = Decimal("2.90")')
        expect(bar(page)).to_contain_text("Done")

    def _merge(self):
        branch = self._page.get_by_role("region", name="Branch")
        self._press("Commit…")
        self._dialog.get_by_role("textbox", name="Commit message").fill(self._code())
        self._press("Commit 1 file")
        self._see("1 ahead of main", branch)
        self._press("Merge…")
        self._press("Merge")
        self._see("Merged into main", branch)
        self._press("Finish…")
        expect(self._dialog).to_contain_text("is deleted")
        self._picture("finish", self._dialog)
        self._press("Finish")
        self._see("Finished", self._changes)
        expect(runs(self._page).filter(has_text=self._prompt)).to_have_count(0)

    def _check_with_git(self):
        shell = ["bash", "-ec", self._code()]
        assert subprocess.check_output(shell, env=self._environment, text=True).strip() == self._code()
