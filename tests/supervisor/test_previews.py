"""The proxy of previews: whom it lets in, where it leads, and what it passes on."""

import json
import socket
import threading
from unittest import mock
from urllib.parse import urlsplit

import pytest
import trio

from etabli.protocol.limits import PREVIEW_TICKET_SECONDS, PREVIEWS
from etabli.protocol.refusals import Refusal
from etabli.supervisor.access.authenticator import Identity
from etabli.supervisor.previews.addresses import PreviewAddresses
from etabli.supervisor.previews.preview import Preview, Visitor
from etabli.supervisor.previews.table import PreviewTable
from etabli.supervisor.setup.errors import SetupError
from etabli.supervisor.setup.settings import Settings, load_settings
from tests.support import mirror
from tests.support.previews import MIRROR, fetch, sign_in
from tests.support.scripts import ALLOW_BASH, bash, script
from tests.support.shells import ShellScreen
from tests.support.tab import RefusedError
from tests.support.waiting import PATIENCE, until


def ports(tab, run):
    return [each["port"] for each in tab.call("list_ports", run=run)]


def test_a_device_sees_only_its_run_s_servers_which_get_no_credential_until_it_is_revoked(service, tab):
    service.settings(ALLOW_BASH)
    run, other = tab.open(service.project), tab.open(service.folder("other"))
    device = service.tab(secret="", pair=tab.call("start_pairing")["code"], device="Phone")
    (service.project / ".etabli.toml").write_text(f'[scripts]\ndev = "{MIRROR} 127.0.0.1 0"\n')
    with pytest.raises(RefusedError) as refusal:
        tab.call("run_script", run=run, script="dev")
    assert (refusal.value.code, tab.call("list_shells")) == ("not_agreed", [])
    tab.call("agree_to_commands", run=run, agreed=[each["id"] for each in refusal.value.problem["powers"]])
    twice = [tab.post("run_script", run=run, script="dev") for _ in range(2)]
    (shell,) = {tab.reply(each)["shell"] for each in twice}
    port = int(ShellScreen(tab, shell).shows(r"listening on (\d+)")[1])
    tab.turn(other, script(bash(f"{MIRROR} 127.0.0.1 0", run_in_background=True)))
    (agent_s,) = until(lambda: ports(tab, other))
    # The service's own port is never offered, even if the run listens on that number at another address.
    ShellScreen.open(tab, run, command=f"{MIRROR} 127.0.0.2 {service.port}").shows("listening")
    assert ports(tab, run) == [port]
    for refused in (agent_s, service.port, service.model.port):
        with pytest.raises(RefusedError, match=f"nothing of this run listens on port {refused}"):
            device.call("open_preview", run=run, port=refused)
    with pytest.raises(RefusedError, match="not an address of this service"):
        device.call("open_preview", run=run, port=port, page="http://elsewhere.test")

    address = device.call("open_preview", run=run, port=port, path="//a/é?b=1")
    origin = address["origin"]
    assert origin != service.url
    assert [fetch(f"{origin}{path}").status for path in ("/", "/ws", "/.etabli/preview?ticket=x")] == [
        401
    ] * 3
    assert tab.call("check_ticket", ticket=address["ticket"]) == {"unused": True}
    entry = fetch(address["url"])
    assert (entry.status, entry.headers["Location"]) == (303, f"{origin}//a/%C3%A9?b=1")
    cookie, *rules = entry.headers["Set-Cookie"].split("; ")
    assert {"HttpOnly", "SameSite=Lax"} <= set(rules)
    assert (fetch(address["url"]).status, fetch(address["url"], cookie=cookie).status) == (401, 303)

    # The cookie opens neither the service nor another preview, and the service's tokens open no preview.
    name, _, value = cookie.partition("=")
    assert service.tab(secret=value).welcome["error"]["code"] == "bad_token"
    second = service.run("preview", other, agent_s)
    second_origin, second_cookie = second.partition("/.etabli")[0], sign_in(second)
    assert fetch(f"{second_origin}/", cookie=f"{second_cookie.partition('=')[0]}={value}").status == 401
    for token in (service.secret, device.welcome["credential"]):
        assert fetch(f"{origin}/", cookie=f"{name}={token}").status == 401
    assert fetch(f"{origin}/", "x", cookie=cookie, origin=second_origin).status == 403
    assert (
        fetch(f"{origin}/", cookie=cookie, sec_fetch_site="same-site", sec_fetch_mode="no-cors").status == 403
    )

    body, jar = "é" * 500_000, f"{second_cookie}; theirs=1; {cookie}"
    reply = fetch(f"{origin}/form?a", body.encode(), cookie=jar, origin=origin, x_forwarded_host="desk.test")
    seen = json.loads(reply.text)
    assert (seen["path"], seen["body"] == body) == ("/form?a", True)
    assert seen["headers"] == {
        "host": f"localhost:{port}",
        "origin": f"http://localhost:{port}",
        "cookie": "theirs=1",
        "accept-encoding": "identity",
        "content-length": "1000000",
        "connection": "close",
    }
    assert reply.headers["Location"] == f"{origin}/next"
    assert reply.headers.get_all("Set-Cookie") == ["theirs=1; Path=/"]
    assert reply.headers["X-Frame-Options"] is None
    policies = reply.headers.get_all("Content-Security-Policy")
    assert policies == ["img-src 'self'", f"frame-ancestors 'self' {service.url}"]
    assert "no answer in plain HTTP" in fetch(f"{origin}/silent", cookie=cookie).text

    with socket.create_connection(("127.0.0.1", urlsplit(origin).port), PATIENCE) as upgraded:
        lines = f"GET / HTTP/1.1\nHost: x\nConnection: Upgrade\nUpgrade: websocket\nCookie: {cookie}\n\n"
        upgraded.sendall(lines.replace("\n", "\r\n").encode())
        stream = upgraded.makefile("rb")
        assert next(stream).startswith(b"HTTP/1.1 101")
        assert b"first\n" in iter(stream)
        upgraded.sendall(b"again\n")
        assert next(stream) == b"again\n"
        tab.call("revoke_device", device=device.welcome["device"])
        assert stream.read() == b""
    assert fetch(f"{origin}/", cookie=cookie).status == 401

    # A port that the run has left is not followed to whoever takes it next.
    cookie = sign_in(tab.call("open_preview", run=run, port=port)["url"])
    assert fetch(f"{origin}/", cookie=cookie).status == 200
    tab.call("close_shell", shell=shell)
    with mirror.mirror("127.0.0.1", port) as stranger:
        threading.Thread(target=stranger.handle_request, daemon=True).start()
        assert "Nothing of this run listens" in fetch(f"{origin}/", cookie=cookie).text
        assert fetch(f"http://127.0.0.1:{port}/").status == 200


async def test_a_ticket_works_once_and_not_for_long(autojump_clock):
    preview, visitor = Preview("work", 5173, mock.Mock()), Visitor(Identity("holder", ""), "origin", "page")
    prompt, late = preview.new_ticket(visitor), preview.new_ticket(visitor)
    assert preview.visitor(["other", preview.redeem(prompt)]) == visitor
    assert preview.redeem(prompt) is None
    await trio.sleep(PREVIEW_TICKET_SECONDS + 1)
    assert preview.redeem(late) is None


async def test_previews_skip_the_page_s_port_and_a_taken_one_then_reuse_the_least_used(autojump_clock):
    def listen(port, _):
        if port == 7422:
            raise SetupError("taken")
        return port

    public = "https://desk.test:7421"
    table = PreviewTable(
        mock.Mock(), PreviewAddresses(Settings(), ["http://127.0.0.1:7411"], public), listen, 7411
    )
    table.servers = mock.AsyncMock(return_value=[mock.Mock(port=port) for port in range(PREVIEWS)])

    async def address(port):
        await trio.sleep(1)
        return await table.open("work", port, "/", None, Identity("holder", ""))

    first = [await address(port) for port in range(8)]
    assert [each.origin for each in first] == [f"https://desk.test:{port}" for port in range(7423, 7431)]
    assert (await address(0)).origin == first[0].origin
    assert (await address(8)).origin == first[1].origin
    assert [table.awaits(each.ticket) for each in first[:2]] == [True, False]
    with pytest.raises(Refusal, match="nothing of this run"):
        await address(PREVIEWS)


def test_a_pattern_names_the_previews_of_the_public_page_only(tmp_path):
    flags = {"public_url": "https://desk.test/etabli", "preview_url": "https://P{port}.desk.test/"}
    own, public = "http://127.0.0.1:7411", "https://desk.test"
    addresses = PreviewAddresses(load_settings(tmp_path / "none", flags), [own], public)
    assert addresses.origin(public, 7421) == "https://p7421.desk.test"
    assert addresses.origin(own, 7421) == "http://127.0.0.1:7421"
    named = [f"https://p{port}.desk.test" for port in range(7421, 7431)]
    assert addresses.frame_sources().split() == ["127.0.0.1:*", *named]
    for wrong in ("https://desk.test", "https://desk.test/{port}"):
        with pytest.raises(SetupError, match="--preview-url must be an address with no path"):
            load_settings(tmp_path / "none", flags | {"preview_url": wrong})
