"""Pairing from the page, and coming back after an outage."""

import json
import signal

from playwright.sync_api import expect

from tests.browser.steps import meanwhile
from tests.support.page import button


def shown_code(desk):
    button(desk, "Pair a device").click()
    return desk.locator(".pairing .code").inner_text()


def is_voided(service, code):
    """Only ever tried once, since a good code would be spent."""
    return service.tab(secret="", pair=code).welcome.get("error", {}).get("code") == "bad_code"


def test_a_signed_in_browser_keeps_its_secret_and_leaves_the_code_to_the_phone(service, tab, visit):
    desk, link = visit(), tab.call("start_pairing")["url"]
    desk.goto(link)
    expect(desk.get_by_text("already signed in")).to_be_visible()
    assert (tab.call("list_devices"), "pair" in desk.url) == ([], False)
    phone = visit(link.removeprefix(service.url), signed_in=False, phone=True)
    expect(phone.get_by_role("link", name="Settings")).to_be_visible()
    (device,) = tab.call("list_devices")
    tab.call("revoke_device", device=device["id"])
    expect(phone.get_by_role("alert")).to_contain_text("This device was revoked")
    desk.goto(f"{service.url}/devices")
    expect(button(desk, "Pair a device")).to_be_enabled()


def test_a_device_is_renamed_told_of_a_revocation_it_missed_and_paired_again(service, tab, visit):
    desk = visit("/devices")
    phone = visit(f"/#pair={shown_code(desk)}", signed_in=False, phone=True)
    button(desk, "Rename").click()
    desk.keyboard.type("Zoé's <b>phone")
    desk.keyboard.press("Enter")
    devices = desk.get_by_role("region", name="Paired devices")
    expect(devices).to_contain_text("Zoé's <b>phone")
    phone.goto("about:blank")
    button(desk, "Revoke").click()
    desk.get_by_role("dialog").get_by_role("button", name="Revoke").click()
    expect(devices).to_contain_text("None yet")
    phone.goto(service.url)
    expect(phone.get_by_role("alert")).to_contain_text("This device was revoked")
    phone.goto(f"{service.url}/devices#pair={shown_code(desk)}")
    expect(phone.get_by_text("this one")).to_be_visible()
    phone.reload()
    expect(phone.get_by_text("this one")).to_be_visible()


def test_a_paired_tab_that_comes_back_does_not_replace_a_secret_stored_since(service, tab, visit):
    paired = visit(f"/devices#pair={tab.call('start_pairing')['code']}", signed_in=False)
    expect(paired.get_by_text("this one")).to_be_visible()
    other = paired.context.new_page()
    other.goto(f"{service.url}/devices#token={service.secret}")
    expect(button(other, "Revoke")).to_be_visible()
    other.close()
    service.run("reload")
    service.run("revoke", service.json("devices")[0]["id"])
    expect(paired.get_by_text("None yet")).to_be_visible()
    paired.reload()
    expect(paired.get_by_text("None yet")).to_be_visible()


def test_closing_the_dialog_voids_its_code_even_offline(service, visit):
    desk, links, voided = visit(), [], []

    def relay(page):
        server, asked = page.connect_to_server(), {}

        def ask(message):
            asked[json.loads(message).get("id")] = json.loads(message)
            server.send(message)

        def answer(message):
            command = asked.get(json.loads(message).get("id", -1), {})
            if command.get("type") == "cancel_pairing":
                voided.append(command["code"])
            page.send(message)

        page.on_message(ask)
        server.on_message(answer)
        links.append(page)

    desk.route_web_socket("**/ws", relay)
    desk.goto(f"{service.url}/devices")
    code = shown_code(desk)
    desk.keyboard.press("Escape")
    meanwhile(desk, lambda: code in voided)
    assert is_voided(service, code)

    code = shown_code(desk)
    desk.route(f"{service.url}/", lambda route: route.abort())
    links[-1].close()
    expect(desk.get_by_text("Offline. Reconnecting")).to_be_visible()
    button(desk, "Close").click()
    desk.unroute(f"{service.url}/")
    meanwhile(desk, lambda: code in voided)
    assert is_voided(service, code)


def test_no_socket_is_tried_until_the_service_answers_since_firefox_would_delay_the_next(service, visit):
    page, sockets, failed = visit("/devices"), [], []
    expect(button(page, "Pair a device")).to_be_enabled()
    page.on("websocket", lambda socket: sockets.append(socket))
    page.on("requestfailed", lambda request: failed.append(request.method))
    service.signal(signal.SIGKILL)
    meanwhile(page, lambda: failed.count("HEAD") >= 3)
    # As a proxy answers for a service that is down.
    proxied = []
    page.route(f"{service.url}/", lambda route: proxied.append(route.fulfill(status=502)))
    meanwhile(page, lambda: len(proxied) >= 2)
    assert sockets == []
    page.unroute(f"{service.url}/")
    service.start()
    expect(page.get_by_text("Offline. Reconnecting")).to_have_count(0)
    assert len(sockets) == 1
