"""A connection's deadlines, at their real values, on the virtual clock."""

import functools
import json
from unittest import mock

import pytest
import trio
from trio.testing import memory_stream_pair
from trio_websocket import wrap_client_stream

from etabli.protocol.handlers import Handlers
from etabli.supervisor.access.authenticator import Authenticator
from etabli.supervisor.access.devices import Devices
from etabli.supervisor.commands.client import Client
from etabli.supervisor.commands.runs import RunCommands
from etabli.supervisor.gateway.connection import serve_socket
from etabli.supervisor.gateway.http import Gateway
from etabli.supervisor.gateway.origins import OriginCheck
from etabli.supervisor.setup.address import Address


@pytest.fixture
async def connection(nursery, tmp_path):
    """The client's end, the table of runs, and an event for the service's hanging up."""
    runs, hung_up = mock.Mock(), trio.Event()
    new_client, handlers = functools.partial(Client, runs), Handlers(RunCommands(runs))
    sockets = functools.partial(
        serve_socket, Authenticator("secret", Devices(tmp_path)), lambda _: {}, new_client, handlers
    )
    gateway = Gateway(OriginCheck(Address(host="127.0.0.1", port=1, pid=1)), mock.Mock(), sockets)
    ours, theirs = memory_stream_pair()

    async def serve():
        await gateway.serve(theirs)
        hung_up.set()

    nursery.start_soon(serve)
    return ours, runs, hung_up


async def test_a_sleeping_tab_protects_its_run_all_night_and_a_dead_connection_does_not(
    autojump_clock, connection
):
    stream, runs, hung_up = connection
    runs.get.return_value.id = "r"
    async with trio.open_nursery() as browser:
        socket = await wrap_client_stream(browser, stream, "127.0.0.1:1", "/ws", message_queue_size=9)
        for message in ({"type": "hello", "token": "secret"}, {"type": "watch", "run": "r"}):
            await socket.send_message(json.dumps(message))
        await trio.sleep(8 * 3600 + 1)
        runs.get.return_value.leave.assert_not_called()
        browser.cancel_scope.cancel()
    died = trio.current_time()
    await hung_up.wait()
    assert trio.current_time() - died <= 40
    runs.get.return_value.leave.assert_called_once()


@pytest.mark.parametrize(
    "sent",
    [b"", b"GET / HTTP/1.1\r\nHo", b"GET /ws HTTP/1.1\r\nHost: 127.0.0.1:1\r\nUpgrade: websocket\r\n\r\n"],
)
async def test_a_handshake_that_never_ends_is_cut_after_ten_seconds(autojump_clock, connection, sent):
    stream, _, hung_up = connection
    await stream.send_all(sent)
    await hung_up.wait()
    assert trio.current_time() == 10
