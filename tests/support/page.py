"""The page's controls, by the roles and names that people and their programs rely on."""

from playwright.sync_api import expect


def button(page, name):
    return page.get_by_role("button", name=name, exact=isinstance(name, str))


def box(page):
    return page.get_by_role("textbox", name="Message")


def thread(page):
    return page.get_by_role("log")


def bar(page):
    return page.locator(".bar")


def say(page, text):
    box(page).fill(text)
    box(page).press("Enter")


def open_folder(page, folder):
    page.get_by_role("textbox", name="Folder").fill(str(folder))
    button(page, "Open").click()


def card(page, text):
    """The tool card whose heading holds the text."""
    return page.locator(".tool").filter(has=page.locator("> summary", has_text=text)).last


def unfolded(page, text):
    card(page, text).locator("> summary").click()
    return card(page, text)


def panel_tab(page, name):
    return page.get_by_role("tab", name=name)


def saved(page, control):
    """The text of the file that the control downloads."""
    with page.expect_download() as download:
        control.click()
    return download.value.path().read_text()


def go_to(page, screen):
    page.get_by_role("navigation", name="Screens").get_by_role("link", name=screen).click()


def runs(page):
    return page.get_by_role("navigation", name="Runs").get_by_role("link")


def row(page, text):
    return runs(page).filter(has_text=text)


def inbox(page):
    return page.get_by_role("region", name="Inbox")


def stop_anyway(page):
    """Stops a run that has something at stake, and so asks first."""
    button(page, "Stop").click()
    button(page.get_by_role("dialog"), "Stop").click()


def choose_step(branch, step):
    button(branch, "Branch actions").click()
    expect(branch.locator(".more-menu")).to_be_in_viewport(ratio=1)
    button(branch.locator(".more-menu"), step).click()
