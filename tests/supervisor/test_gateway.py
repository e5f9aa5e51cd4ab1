import contextlib
import gzip
import http.client
import json
import re
import socket
import stat

import pytest

from etabli.protocol import limits
from etabli.supervisor.gateway.assets import BUILT_PAGE
from tests.support.images import png
from tests.support.scripts import script, write
from tests.support.tab import RefusedError, Tab, texts
from tests.support.waiting import until

UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}


def get(service, path="/", method="GET", **headers):
    connection = http.client.HTTPConnection("127.0.0.1", service.port, timeout=30)
    connection.request(method, path, headers=headers)
    response = connection.getresponse()
    response.body = response.read()
    connection.close()
    return response


def test_the_page_is_served_with_a_strict_policy_and_nothing_else_is(service):
    page = get(service)
    policy = page.headers["Content-Security-Policy"]
    assert policy.startswith("default-src 'none'")
    assert "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy
    assert (
        get(service, "/replay/abc").body.replace(b"../", b"./") == get(service, "/?run=x").body == page.body
    )
    entry = re.search(r'src="\.(/assets/[^"]+)"', page.body.decode())[1]
    assert (
        gzip.decompress(get(service, entry, **{"Accept-Encoding": "gzip"}).body) == get(service, entry).body
    )
    assert get(service, entry).headers.get_all("Content-Security-Policy") == ["default-src 'none'"]
    assert get(service, entry).body == (BUILT_PAGE / entry[1:]).read_bytes()
    assert [get(service, path).status for path in ("/../secret", "/assets/../../x", "/ws")] == [404, 404, 426]
    assert [get(service, method=method).status for method in ("HEAD", "POST")] == [200, 405]


def test_a_foreign_host_is_refused_for_the_page_and_the_socket(service):
    for host in (
        "evil.example",
        f"evil.example:{service.port}",
        "127.0.0.1:1",
        f"127.0.0.1.example:{service.port}",
        "é",
    ):
        assert get(service, Host=host).status == get(service, "/ws", Host=host, **UPGRADE).status == 403
    assert get(service, Host=f"localhost:{service.port}").status == 200


def test_a_foreign_origin_is_refused_even_on_another_port_of_this_host(service):
    for origin in ("http://evil.example", "null", f"http://127.0.0.1:{service.port + 1}", "http://127.0.0.1"):
        assert get(service, "/ws", Origin=origin, **UPGRADE).status == 403
    assert get(service, "/ws", Origin=service.url, **UPGRADE).status == 101


def test_no_data_comes_before_the_secret(service, run):
    for first in (
        {"type": "hello", "token": "é"},
        {"type": "hello", "token": ""},
        {"type": "list_runs", "id": 1},
    ):
        stranger = Tab(service.port)
        stranger.send_raw(json.dumps(first))
        stranger.post("watch", run=run)
        until(lambda stranger=stranger: stranger.closed)
        assert [event["error"]["code"] for event in stranger.events] == ["bad_token"]
        assert (stranger.close_code, stranger.states) == (1008, {})
        stranger.close()


def test_the_secret_is_in_no_log_command_line_or_environment_and_files_are_private(service, tab, run):
    prompt = tab.send(run, script(write(service.project / "a")))
    tab.answer(run)
    tab.finish(run, prompt)
    assert service.secret not in service.log.read_text()
    for process in [each for each in service.processes() if each.pid != service.process.pid]:
        assert service.secret not in repr((process.command, process.environment))
    for path in (service.state, *service.state.rglob("*")):
        with contextlib.suppress(FileNotFoundError):  # A draft that has taken its final name.
            assert path.stat().st_mode & 0o077 == 0, path
    mode_of = lambda path: stat.S_IMODE(path.stat().st_mode)  # noqa: E731
    assert mode_of(service.project / "a") == mode_of(service.log), "the agent's files keep the user's umask"


def test_a_malformed_command_is_explained_and_the_connection_goes_on(tab):
    for message in ("{", "[]", "[" * 100_000, '{"type": "ping", "id": "x"}'):
        tab.send_raw(message)
    for command, fields, cause in (
        ("dance", {}, "dance"),
        ("send", {"run": "r"}, "text"),
        ("show", {"run": 1}, "run"),
    ):
        with pytest.raises(RefusedError, match=f"not valid.*{cause}"):
            tab.call(command, **fields)
    assert [event["error"]["code"] for event in tab.events[1:]] == ["bad_message"] * 4
    assert tab.call("ping") is None


def test_an_oversized_or_broken_frame_costs_its_connection_alone(service, tab, run):
    large, broken = service.tab(), service.tab()
    large.send_raw(" " * (limits.SOCKET_MESSAGE_BYTES + 1))
    broken.socket.sendall(b"\xff" * 20)
    until(lambda: large.closed and broken.closed)
    assert large.close_code == 1009
    for garbage, status in (
        (b"\x16\x03\x01 nonsense\r\n\r\n", b"400"),
        (b"GET / HTTP/1.1\r\nX: " + b"x" * 17_000, b"431"),
    ):
        with socket.create_connection(("127.0.0.1", service.port)) as plain:
            plain.sendall(garbage)
            assert plain.recv(100).split()[1] == status
    assert texts(tab.turn(run, "hello")) == ["echo: hello"]


def test_sizes_and_counts_past_their_limits_are_refused_by_name(service, tab, run):
    with pytest.raises(RefusedError, match=f"length <= {limits.PROMPT_CHARS}"):
        tab.send(run, "x" * (limits.PROMPT_CHARS + 1))
    with pytest.raises(RefusedError, match="empty"):
        tab.send(run, " \n")
    with pytest.raises(RefusedError, match="over 5 MB"):
        tab.upload(png(1, 1).ljust(limits.IMAGE_BYTES + 1))
    with pytest.raises(RefusedError, match="not a PNG"):
        tab.upload(b"<svg/>")
    for _ in range(limits.PENDING_IMAGE_BYTES // limits.IMAGE_BYTES):
        tab.upload(png(1, 1).ljust(limits.IMAGE_BYTES))
    with pytest.raises(RefusedError, match="64 MiB of images"):
        tab.upload(png(1, 1).ljust(limits.IMAGE_BYTES))
    tab.send(run, script(write(service.project / "a")))
    tab.request(run)
    for number in range(limits.QUEUED_PROMPTS):
        tab.send(run, str(number))
    with pytest.raises(RefusedError, match="100 messages at most"):
        tab.send(run, "one more")


def test_a_tab_that_stops_reading_delays_nobody_and_catches_up(service, tab, run):
    slow = service.tab(receive_buffer=4096)
    slow.watch(run)
    slow.reading.clear()
    tab.send(run, script(write(service.project / "a")))
    tab.request(run)
    queued = tab.send(run, "to be edited")
    for number in range(30):
        tab.call("edit", run=run, prompt=queued, text=f"{number} " + "x" * 900_000)
    tab.call("withdraw", run=run, prompt=queued)
    slow.reading.set()
    slow.wait(run, lambda state: slow.snapshots == 2 and state == tab.state(run))
