"""The instruments. Times are taken inside the page, where Playwright's own polling cannot add to them."""

import contextlib
from pathlib import Path

from etabli.protocol.limits import MIB

_INSTRUMENTS = """
window.whenShown = (selector, text) => new Promise(resolve => {
    const look = () => {
        if (![...document.querySelectorAll(selector)].some(each => each.textContent.includes(text))) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
    };
    const observer = new MutationObserver(look);
    observer.observe(document, {subtree: true, childList: true, characterData: true, attributes: true});
    look();
});
window.longestTask = 0;
new PerformanceObserver(tasks => {
    longestTask = Math.max(longestTask, ...tasks.getEntries().map(task => task.duration));
}).observe({type: "longtask"});
"""

_TYPE = """async ([text, selector, expected]) => {
    const box = document.querySelector(".composer textarea");
    const start = performance.now();
    box.value = text;
    box.dispatchEvent(new InputEvent("input"));
    return await whenShown(selector, expected) - start;
}"""


class Rig:
    def __init__(self, service, browser, is_short):
        self.service = service
        self.is_short = is_short
        self._browser = browser

    def size(self, full, short):
        """A comparison runs each section several times, and so with fewer trials and less data."""
        return short if self.is_short else full

    @contextlib.contextmanager
    def page(self, path):
        """In a browser that has nothing in its cache. With no path, it is blank."""
        with self._browser.new_context(viewport={"width": 1440, "height": 900}, locale="en-US") as context:
            context.add_init_script(_INSTRUMENTS)
            page = context.new_page()
            page.set_default_timeout(120_000)
            if path:
                self.visit(page, path)
            yield page

    def visit(self, page, path):
        page.goto(f"{self.service.url}{path}#token={self.service.secret}", wait_until="commit")

    def ours(self):
        """Every process of Établi's own, without the CLIs and their tools."""
        return [each for each in self.service.processes() if not each.run or "etabli-guard" in each.command]

    def processor_time(self):
        return sum(sum(process.cpu_times()[:2]) for process in self.ours())

    def memory(self):
        return sum(process.memory_full_info().pss for process in self.ours()) / MIB

    def peak_of(self, helper):
        """By the last word of its module's name, which alone is the same in the release."""
        return next(_peak(process) for process in self.ours() if process.command[-1].endswith(f".{helper}"))

    def highest_peak(self):
        return max(map(_peak, self.ours()))


def _peak(process):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1024


def shown_at(page, selector, text):
    """Milliseconds from the start of the navigation to the frame that shows the text."""
    return page.evaluate("([selector, text]) => whenShown(selector, text)", [selector, text])


def after_typing(page, text, selector, expected):
    return page.evaluate(_TYPE, [text, selector, expected])


def longest_task(page):
    """In milliseconds. Chromium reports no task under 50, so the figure is never lower."""
    return max(50, page.evaluate("longestTask"))
