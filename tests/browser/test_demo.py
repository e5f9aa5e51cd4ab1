"""The demo, in the page. `test_tutorial.py` plays the tutorial in it."""

import re

from playwright.sync_api import expect

from tests.support.page import button, say, thread, unfolded


def test_the_demo_says_what_it_is_and_runs_the_main_job(instance, visit):
    instance.start(command="demo")
    page = visit()
    expect(page.get_by_text("This is a demo")).to_be_visible()
    button(page, "Open").click()
    say(page, "Buy more flour")
    expect(thread(page)).to_contain_text("The demo's model is scripted")
    say(page, thread(page).get_by_role("listitem").filter(has_text="free from 20.00").inner_text())
    button(page, "Allow").click()
    expect(thread(page)).to_contain_text("Now I'll try")
    (pricing,) = instance.home.glob("etabli-demo-*/bakery/pricing.py")
    assert "DELIVERY_FEE" in pricing.read_text()


def test_the_demo_plays_its_three_scenes_at_a_click(instance, visit):
    instance.start(command="demo")
    page = visit()
    button(page, "Open").click()
    button(page, "Edits").and_(page.locator(".bar button")).click()
    button(page, re.compile("^Read pricing")).click()
    expect(thread(page)).to_contain_text("Decimal('18.30')")
    button(page, re.compile("^Twelve croissants")).click()
    button(page, "Allow").click()
    expect(thread(page)).to_contain_text("guards it")
    expect(unfolded(page, "unittest")).to_contain_text("OK")
    expect(unfolded(page, "Trace the dozen")).to_contain_text("starts at thirteen")
    button(page, re.compile("^Add a loyalty")).click()
    for option, onward in (("Free baguette", "Next"), ("Five", "Submit")):
        page.get_by_role("radio", name=option).check()
        button(page, onward).click()
    expect(thread(page)).to_contain_text("Free baguette every 5 visits")
    expect(thread(page)).to_contain_text("priced as before")
    assert "VISITS_NEEDED = 5" in next(instance.home.glob("etabli-demo-*/bakery/loyalty.py")).read_text()
