"""Remakes docs/pictures by playing the tutorial in Chromium. `make screenshots` runs it.

The page is drawn in Inter and JetBrains Mono if they are installed, as they were for the present pictures.
"""

import base64
import functools
import signal
import tempfile

from playwright.sync_api import expect, sync_playwright

from etabli.ops.scripted.workspace import PIECES
from tests.support.chromium import launch
from tests.support.instance import fresh_instance
from tests.support.page import runs
from tests.support.tutorial import DOCS, Reader
from tests.support.waiting import PATIENCE

_WINDOW = {"width": 1440, "height": 900}
# Sharp on a dense screen, in the column of a document.
_PART_SCALE, _WINDOW_SCALE = 1.5, 1.2
_QUALITY = 80


def _save(page, name, part=None):
    page.mouse.move(0, 0)
    if part:
        clip = {key: round(value) for key, value in part.bounding_box().items()} | {"scale": _PART_SCALE}
    else:
        clip = {"x": 0, "y": 0, **_WINDOW, "scale": _WINDOW_SCALE}
    # Playwright itself has no WebP, which is much smaller than PNG.
    shot = page.context.new_cdp_session(page).send(
        "Page.captureScreenshot", {"format": "webp", "quality": _QUALITY, "clip": clip}
    )
    file = DOCS / "pictures" / f"{name}.webp"
    print(f"{file.name}: {file.write_bytes(base64.b64decode(shot['data'])) // 1000} kB")


def main():
    expect.set_options(timeout=PATIENCE * 1000)
    with fresh_instance() as instance, sync_playwright() as playwright:
        # The pictures show the demo's folder where a reader finds it.
        instance.env["TMPDIR"] = tempfile.gettempdir()
        instance.start(command="demo")
        try:
            page = launch(playwright).new_page(viewport=_WINDOW, locale="en-US", reduced_motion="reduce")
            page.goto(f"{instance.url}/#token={instance.secret}")
            for piece in PIECES:
                expect(runs(page).filter(has_text=piece.prompt)).to_be_attached()
            expect(runs(page).filter(has_text=PIECES[-1].prompt)).to_contain_text("Bash")
            Reader(page, instance.env, functools.partial(_save, page)).follow()
        finally:
            instance.signal(signal.SIGINT)


if __name__ == "__main__":
    main()
