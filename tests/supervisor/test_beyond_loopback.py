"""Listening beyond loopback: the public address, its origin, and TLS."""

import http.client
import socket
import ssl
from unittest import mock

import pytest

from etabli.supervisor.gateway import tls
from etabli.supervisor.gateway.origins import OriginCheck
from etabli.supervisor.setup.address import Address
from etabli.supervisor.setup.settings import Settings
from tests.support.remote import make_certificate, reserved_port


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
