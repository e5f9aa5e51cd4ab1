"""More connections than the service has descriptors for."""

import contextlib
import http.client
import resource
import socket
import ssl

import pytest

from etabli.protocol.limits import CONNECTIONS
from tests.support.remote import make_certificate
from tests.support.scripts import ALLOW_BASH, bash, script
from tests.support.tab import texts, tools
from tests.support.waiting import PATIENCE, until


def limited(option):
    return ("sh", "-c", f'ulimit {option} && exec "$@"', "sh")


def status(connection):
    with contextlib.closing(connection):
        connection.request("GET", "/")
        return connection.getresponse().status


@contextlib.contextmanager
def crowd(service, count):
    """Gives the status with which each of as many websockets is answered. They stay open."""
    statuses = []
    with contextlib.ExitStack() as held:
        for _ in range(count):
            client = held.enter_context(socket.create_connection(("127.0.0.1", service.port), PATIENCE))
            client.sendall(
                f"GET /ws HTTP/1.1\r\nHost: 127.0.0.1:{service.port}\r\nConnection: Upgrade\r\n"
                "Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
                "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n".encode()
            )
            statuses.append(int(client.recv(1000).split()[1]))
            if statuses[-1] == 101:
                hello = f'{{"type": "hello", "token": "{service.secret}"}}'.encode()
                client.sendall(bytes((0x81, 0x80 | len(hello), 0, 0, 0, 0)) + hello)
        yield statuses


def test_a_low_limit_is_raised_to_the_usual_one_and_no_further(instance):
    instance.start(launcher=limited("-Sn 256"))
    assert resource.prlimit(instance.process.pid, resource.RLIMIT_NOFILE)[0] == 1024
    with crowd(instance, CONNECTIONS + 20) as statuses:
        assert statuses == [101] * CONNECTIONS + [503] * 20


def test_a_higher_limit_is_left_as_it_is(instance):
    instance.start(launcher=limited("-Sn 2000"))
    assert resource.prlimit(instance.process.pid, resource.RLIMIT_NOFILE)[0] == 2000


def test_under_a_limit_that_cannot_be_raised_the_surplus_gets_503_and_runs_still_open(instance):
    instance.settings(ALLOW_BASH)
    tab = instance.start(launcher=limited("-n 256")).tab()
    with crowd(instance, 300) as statuses, contextlib.ExitStack() as silent:
        assert set(statuses[:150]) == {101}
        assert set(statuses[200:]) == {503}
        for _ in range(300):
            silent.enter_context(socket.create_connection(("127.0.0.1", instance.port)))
        assert status(http.client.HTTPConnection("127.0.0.1", instance.port, timeout=PATIENCE)) == 503
        state = tab.turn(tab.open(instance.project), script(bash("ulimit -n"), {"text": "Done"}))
        assert (tools(state)[0]["result"].strip(), texts(state)) == ("256", ["Done"])
    until(lambda: status(http.client.HTTPConnection("127.0.0.1", instance.port, timeout=PATIENCE)) == 200)
    log = instance.log.read_text()
    assert "turned away" in log
    assert "cannot be accepted" not in log


@pytest.mark.parametrize("is_secure", [True, False])
def test_with_a_certificate_the_503_comes_in_the_form_that_was_asked_in(instance, is_secure):
    certificate = make_certificate(instance.home)
    instance.start("--tls-cert", certificate, launcher=limited("-n 64"))
    trust = ssl.create_default_context(cafile=certificate)
    with crowd(instance, 64):
        if is_secure:
            connection = http.client.HTTPSConnection("localhost", instance.port, context=trust)
        else:
            connection = http.client.HTTPConnection("localhost", instance.port)
        assert status(connection) == 503
