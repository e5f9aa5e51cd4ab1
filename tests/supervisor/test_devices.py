"""Pairing, revoking, and listening beyond loopback."""

import hashlib
import http.client
import json
import re
import signal
import socket
import ssl
from unittest import mock

import pytest
import trio

from etabli.protocol.commands import Hello
from etabli.protocol.refusals import Refusal
from etabli.supervisor.access.authenticator import Authenticator
from etabli.supervisor.access.devices import Devices
from etabli.supervisor.gateway import tls
from etabli.supervisor.gateway.origins import OriginCheck
from etabli.supervisor.setup.address import Address
from etabli.supervisor.setup.errors import SetupError
from etabli.supervisor.setup.settings import Settings
from tests.support.remote import make_certificate, reserved_port
from tests.support.scripts import script, write
from tests.support.waiting import until


def test_a_device_pairs_once_outlives_a_restart_and_is_put_out_when_revoked(service, tab, run):
    printed = service.run("pair")
    code = re.search(rf"{service.url}/#pair=(\S+)", printed)[1]
    assert "█" in printed
    welcome = service.tab(secret="", pair=code.lower(), device="Phone\x1b").welcome
    assert service.tab(secret="", pair=code).welcome["error"]["code"] == "bad_code"
    credential, file = welcome["credential"], service.state / "devices.json"
    stored = json.loads(file.read_text())
    assert (stored["version"], file.stat().st_mode & 0o077) == (1, 0)
    assert stored["devices"][0]["sha256"] == hashlib.sha256(credential.encode()).hexdigest()
    assert not any(secret in file.read_text() + service.log.read_text() for secret in (credential, code))

    service.signal(signal.SIGKILL)
    tab = service.start().tab()
    phones = [service.tab(secret=credential, device="Somebody else") for _ in range(2)]
    prompt = tab.send(tab.watch(run), script(write(service.project / "a")))
    phones[0].answer(phones[0].watch(run))
    assert [each["device"] for each in tab.finish(run, prompt)["decisions"]] == ["Phone"]
    assert [(each["name"], each["connected"]) for each in service.json("devices")] == [("Phone", True)]

    pending = phones[0].call("start_pairing")["code"]
    service.run("revoke", welcome["device"])
    until(lambda: all(phone.closed for phone in phones))
    assert service.tab(secret=credential).welcome["error"]["code"] == "bad_token"
    assert service.tab(secret="", pair=pending).welcome["error"]["code"] == "bad_code"
    assert (tab.call("list_devices"), tab.closed) == ([], False)
    assert "no device" in service.refused("revoke", welcome["device"])


@pytest.fixture
def authenticator(tmp_path):
    return Authenticator("secret", Devices(tmp_path))


async def refusal(authenticator, **hello):
    with pytest.raises(Refusal) as raised:
        await authenticator.admit(Hello(**hello))
    return raised.value.problem.code


async def test_a_code_lasts_five_minutes_and_only_the_last_one_counts(autojump_clock, authenticator):
    assert await refusal(authenticator, pair="") == "bad_code"
    replaced, code = authenticator.new_code(), authenticator.new_code()
    await trio.sleep(299)
    assert await refusal(authenticator, pair=replaced) == "bad_code"
    assert (await authenticator.admit(Hello(pair=code))).credential
    code = authenticator.new_code()
    await trio.sleep(301)
    assert await refusal(authenticator, pair=code) == "bad_code"


async def test_failed_attempts_are_limited_without_locking_the_owner_out(autojump_clock, authenticator):
    code = authenticator.new_code()
    for _ in range(10):
        assert (await refusal(authenticator, pair="wrong"), await refusal(authenticator, token="wrong")) == (
            "bad_code",
            "bad_token",
        )
    assert await refusal(authenticator, pair=code) == "too_many_attempts"
    await authenticator.admit(Hello("secret"))
    assert trio.current_time() == 0
    assert (await refusal(authenticator, token="wrong"), trio.current_time()) == ("bad_token", 3)
    await trio.sleep(58)
    assert (await authenticator.admit(Hello(pair=code))).credential


@pytest.mark.parametrize(("content", "cause"), [("{", "cannot be read"), ('{"version": 2}', "later Établi")])
def test_a_file_of_devices_that_is_not_understood_is_left_alone(tmp_path, content, cause):
    (tmp_path / "devices.json").write_text(content)
    with pytest.raises(SetupError, match=f"{cause}.*unpairs every device"):
        Devices(tmp_path)
    assert (tmp_path / "devices.json").read_text() == content


@pytest.mark.parametrize(
    ("host", "origin", "admitted"),
    [
        ("desk.test:8443", "https://desk.test:8443", True),
        ("DESK.test", "https://desk.test:8443", True),
        ("127.0.0.1:7411", "https://desk.test:8443", True),
        ("localhost:7411", "http://localhost:7411", True),
        ("desk.test:8443", "http://desk.test:8443", False),
        ("desk.test", "https://desk.test", False),
        ("desk.test", "http://desk.test", False),
        ("other.test:8443", "https://desk.test:8443", False),
    ],
)
def test_the_public_address_adds_one_origin_however_a_proxy_spells_the_host(host, origin, admitted):
    guards = OriginCheck(Address(host="0.0.0.0", port=7411, pid=1), "https://desk.test:8443/etabli/")
    assert (guards.refusal(host, [origin], is_tls=False) is None) == admitted


def test_plain_text_beyond_loopback_is_told_apart():
    assert tls.unencrypted(Settings(host="0.0.0.0", public_url="https://desk.test/"))
    assert not tls.unencrypted(Settings(host="0.0.0.0", public_url="https://desk.test/", tls_cert="a"))
    assert not tls.unencrypted(Settings(public_url="https://desk.test/"))
    stream = mock.Mock(**{"socket.getsockname.return_value": ("192.0.2.1", 1)})
    for peer, stays in (("192.0.2.1", True), ("192.0.2.2", False)):
        stream.socket.getpeername.return_value = (peer, 2)
        assert tls.stays_on_this_machine(stream) == stays


def test_a_public_address_without_tls_is_warned_of(instance):
    instance.start("--public-url", "http://desk.test/")
    assert "without TLS" in instance.log.read_text()
    assert instance.json("pair")["url"].startswith("http://desk.test/#pair=")


def test_it_serves_https_with_the_users_certificate_and_still_its_own_commands(instance):
    certificate = make_certificate(instance.home)
    (instance.home / "junk").write_text("junk")
    assert "must hold a PEM" in instance.refused("serve", "--port", 0, "--tls-cert", "junk")
    assert "cannot be read" in instance.refused("serve", "--port", 0, "--tls-cert", "absent")
    with reserved_port() as port:
        instance.start(
            "--port", port, "--tls-cert", certificate, "--public-url", f"https://localhost:{port}/e"
        )
    with socket.create_connection(("127.0.0.1", port)) as broken:
        broken.sendall(b"\x16 is all that this has of a handshake")
    trust = ssl.create_default_context(cafile=certificate)
    for path, status in (("/e/", 200), ("/e/replay/a", 200), ("/e", 308), ("/e/absent", 404)):
        connection = http.client.HTTPSConnection("localhost", port, context=trust)
        connection.request("GET", path, headers={"Origin": f"https://localhost:{port}"})
        assert connection.getresponse().status == status
        connection.close()
    assert instance.json("ls") == []
