"""Three prompts in three worktrees of a Vite project, until nothing is left on disk, by the page alone."""

import contextlib
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from etabli.ops.scripted.script import Step
from tests.browser.conftest import PHONE
from tests.support.forge import Forge
from tests.support.machines import Machine
from tests.support.page import button, choose_step, thread
from tests.support.scripts import ALLOW_BASH
from tests.support.shop import Shop
from tests.support.vite import VITE, write_vite_project

# What the agent runs for a prompt that starts with these words.
_WORK = {
    "Call it Ash": "sed -i s/Oak/Ahs/ heading.js",
    "Call it Elm": "sed -i s/Oak/Elm/ heading.js",
    "Give it a footer": "echo '<footer>Since 1921</footer>' >> index.html",
    "I have reviewed": "sed -i s/Ahs/Ash/ heading.js",
    "This branch conflicts": "git merge main; git checkout --ours heading.js; "
    "sed -i 's/Elm/Ash and Elm/' heading.js; git commit -a --no-edit",
}


def _agent(turn):
    (command,) = [command for start, command in _WORK.items() if turn.prompt.startswith(start)]
    return Step(text="Done.") if turn.steps_taken else Step(tool="Bash", input={"command": command})


class Person:
    def __init__(self, page, is_on_phone, machine):
        self.page, self._is_on_phone, self._machine = page, is_on_phone, machine
        self.dialog = page.get_by_role("dialog")
        self.branch = page.get_by_role("region", name="Branch")

    def _leave_pane(self):
        back = button(self.page, "Back to the conversation")
        if back.is_visible():
            back.click()

    def _show_runs(self):
        self._leave_pane()
        home = self.page.get_by_role("link", name="All runs")
        if self._is_on_phone and home.is_visible():
            home.click()

    def start(self, folder, prompt, must_agree=False):
        self._show_runs()
        self.page.get_by_role("link", name="New run").click()
        if self._machine:
            self.page.get_by_role("combobox", name="Machine").select_option(self._machine)
        self.page.get_by_role("textbox", name="Folder").fill(str(folder))
        self.page.get_by_role("combobox", name="Work in").select_option("fresh")
        self.page.get_by_role("textbox", name="Prompt").fill(prompt)
        button(self.page, "Start").click()
        if must_agree:
            self.dialog.locator(".primary").click()
        expect(thread(self.page).locator(".answer")).to_have_text("Done.")

    def go_to(self, prompt):
        self._show_runs()
        self.page.get_by_role("navigation", name="Runs").get_by_role("link", name=prompt).first.click()
        expect(self.page.get_by_role("heading", name=prompt, include_hidden=True)).to_be_attached()

    def show(self, name):
        pane = self.page.get_by_role("region", name=name, exact=True)
        if not pane.is_visible():
            button(self.page, re.compile(f"^{name}( [+].*)?$")).click()
        return pane

    def ask(self, control):
        control.click()
        expect(self.page.locator(".answer")).to_have_count(2)

    def preview(self):
        return self.show("Preview").frame_locator("iframe").locator("body")

    def commit(self, message):
        self.show("Changes")
        choose_step(self.branch, "Commit…")
        self.dialog.get_by_role("textbox", name="Commit message").fill(message)
        button(self.dialog, "Commit 1 file").click()
        expect(self.branch).to_contain_text("1 ahead")

    def merge(self):
        choose_step(self.branch, "Merge…")
        button(self.dialog, "Merge").click()
        expect(self.branch).to_contain_text(re.compile(r"Merged \S+ into main"))


@pytest.mark.timeout(300)
@pytest.mark.parametrize(
    "screen",
    [{"viewport": {"width": 1440, "height": 900}}, pytest.param(PHONE, marks=pytest.mark.long)],
    ids=["1440", "390"],
)
def test_three_prompts_are_previewed_reviewed_merged_and_finished(instance, browser, screen):
    from_prompt_to_merge(instance, browser, screen)


def from_prompt_to_merge(instance, browser, screen, hub=None):
    """With a `hub`, the page is that one's, and `instance` is one of its machines."""
    instance.model.author = _agent
    instance.settings(ALLOW_BASH)
    shop = Shop(instance.home, instance.env)
    write_vite_project(instance.project)
    shop.main.commit("Add the page").git("push", "-q")
    service = instance.start("--preview-port", 0)
    host, machine = (hub, Machine(service, "desk").join(hub).name) if hub else (service, None)
    context = browser.new_context(locale="en-US", reduced_motion="reduce", **screen)
    with context, contextlib.closing(Forge(shop)) as forge:
        me = Person(context.new_page(), is_on_phone=screen is PHONE, machine=machine)
        page = me.page
        page.goto(f"{host.url}/#token={host.secret}")
        seen = {"Call it Ash": "Ahs", "Call it Elm": "Elm", "Give it a footer": "Since 1921"}
        for number, (prompt, words) in enumerate(seen.items()):
            me.start(instance.project, prompt, must_agree=number == 0)
            button(me.show("Preview"), "Run dev").click()
            expect(me.preview()).to_contain_text(words)
        folders = [Path(run["cwd"]) for run in service.tab().call("list_runs")]

        me.go_to("Call it Ash")
        button(me.show("Changes"), "Comment on line 1").click()
        page.keyboard.type("A typo")
        button(page, "Add to the review").click()
        me.ask(button(page, "Send the review"))
        expect(me.preview()).to_contain_text("Ash")
        me.commit("Call it Ash")
        expect(me.branch).to_contain_text("Conflicts with Call it Elm")
        me.merge()

        me.go_to("Call it Elm")
        me.commit("Call it Elm")
        expect(me.branch).to_contain_text("Conflicts with main")
        me.ask(button(me.branch, "Ask the agent to resolve"))
        expect(me.preview()).to_contain_text("Ash and Elm")
        me.show("Changes")
        me.merge()

        me.go_to("Give it a footer")
        me.commit("Give it a footer")
        choose_step(me.branch, "Pull request…")
        button(me.dialog, "Push and open").click()
        expect(button(me.branch, re.compile("^Pull request #1 Open"))).to_be_visible()

        for prompt in seen:
            me.go_to(prompt)
            me.show("Changes")
            choose_step(me.branch, "Finish…")
            me.dialog.get_by_role("button", name=re.compile("finish$", re.IGNORECASE)).click()
            expect(page.get_by_role("heading", name="Finished")).to_be_visible()

    (request,) = forge.requests
    assert "Since 1921" in shop.remote.git("show", f"{request['headRefName']}:index.html")
    assert "Ash and Elm" in shop.main.read("heading.js")
    assert (shop.main.status, len(shop.main.git("worktree", "list").splitlines())) == ([], 1)
    assert len(set(folders)) == 3
    assert not any(folder.parent.exists() for folder in folders)
    # A branch that is not merged is kept.
    refs = shop.main.git("for-each-ref", "--format=%(refname:short)", "refs/heads", "refs/etabli")
    assert set(refs.split()) == {"main", request["headRefName"]}
    assert not [each for each in service.processes() if str(VITE) in " ".join(each.command)]
