"""Many channels over one stream, as the streams of an HTTP/2 connection.

Each channel has a window of its own, so one that floods, or that nobody reads, holds up no other. The hub is
the client, so only it can open a channel. Its path says what the channel is for.
"""

import contextlib
from collections import deque
from collections.abc import Callable
from typing import NoReturn

import trio
from h2 import events
from h2.config import H2Configuration
from h2.connection import H2Connection
from h2.exceptions import H2Error
from h2.settings import SettingCodes, Settings

from etabli.protocol.limits import KIB, LINK_CHANNELS, LINK_SILENCE_SECONDS, MIB
from etabli.protocol.refusals import Refusal
from etabli.supervisor.allowance import Allowance
from etabli.supervisor.machines.remote_socket import flooded

# Enough for a run's snapshot to come in one round trip.
WINDOW_BYTES = MIB
# Larger than the windows of all channels together, so that it never holds one of them up.
_LINK_WINDOW_BYTES = 4 * LINK_CHANNELS * WINDOW_BYTES
_FRAME_BYTES = 64 * KIB
_READ_BYTES = 64 * KIB
# Channels take turns to fill this much, so a short message never waits behind the whole of a long one.
_TURN_BYTES = 32 * KIB
_UNSENT_BYTES = MIB
_PING_SECONDS = 3
# How long the far end bears the hub's silence. It is longer than the hub's own wait, since no person waits on
# that side.
_FAR_SILENCE_SECONDS = 60
# The rate allowed for frames that carry no data, such as pings.
_CHATTER_PER_SECOND, _CHATTER_BURST = 1000, 5000
_LONG_READ_SECONDS = 0.005


class _Connection(H2Connection):
    # h2 would remember 65,536, which is megabytes for each machine.
    MAX_CLOSED_STREAMS = 4 * LINK_CHANNELS


class Channel(trio.abc.Stream):
    def __init__(self, link: "Multiplexer", id: int, path: str) -> None:
        self.path = path
        self._link = link
        self._id = id
        self._unread: deque[bytes] = deque()
        self._news = trio.Event()
        self._is_accepted = False
        self._is_over = False

    def accept(self) -> None:
        """The far end calls this before it sends anything."""
        if not self._is_over:
            self._link.h2.send_headers(self._id, [(":status", "200")])
            self._link.flush()

    async def is_accepted(self) -> bool:
        """Waits for the far end to accept or close it. The hub can send without waiting for that."""
        while not (self._is_accepted or self._is_over):
            await self._wait()
        return self._is_accepted

    async def send_all(self, data: bytes | bytearray | memoryview) -> None:
        rest = memoryview(data)
        while rest:
            await self.wait_send_all_might_not_block()
            h2 = self._link.h2
            size = min(h2.local_flow_control_window(self._id), h2.max_outbound_frame_size, _FRAME_BYTES)
            h2.send_data(self._id, bytes(rest[:size]))
            self._link.flush()
            if rest := rest[size:]:
                await trio.lowlevel.checkpoint()

    async def wait_send_all_might_not_block(self) -> None:
        while not self._is_over:
            if self._link.has_room() and self._link.h2.local_flow_control_window(self._id) > 0:
                return
            await self._link.room.park()
        raise trio.BrokenResourceError

    async def receive_some(self, max_bytes: int | None = None) -> bytes:
        if self._unread or self._is_over:
            await trio.lowlevel.checkpoint()
        while not (self._unread or self._is_over):
            await self._wait()
        if not self._unread:
            return b""
        data = self._unread.popleft()
        if max_bytes and len(data) > max_bytes:
            self._unread.appendleft(data[max_bytes:])
            data = data[:max_bytes]
        self._link.acknowledge(self._id, len(data))
        return data

    def close(self) -> None:
        """What was sent before still arrives."""
        if not self._is_over:
            self.end()
            with contextlib.suppress(H2Error):  # The other end has closed it too.
                self._link.h2.reset_stream(self._id)
        self._link.acknowledge(self._id, sum(map(len, self._unread)))
        self._unread.clear()

    async def aclose(self) -> None:
        self.close()
        await trio.lowlevel.checkpoint()

    def take(self, event: events.Event) -> None:
        if isinstance(event, events.DataReceived):
            self._link.acknowledge(self._id, event.flow_controlled_length - len(event.data))
            # Join small pieces: a window filled one byte at a time would take fifty times its size in memory.
            if self._unread and len(self._unread[-1]) < KIB:
                self._unread[-1] += event.data
            elif event.data:
                self._unread.append(event.data)
        elif isinstance(event, events.ResponseReceived):
            self._is_accepted = True
        elif isinstance(event, events.StreamReset):
            self.end()
        self._news.set()

    def end(self) -> None:
        self._is_over = True
        self._link.channels.pop(self._id, None)
        self._link.room.unpark_all()
        self._news.set()

    async def _wait(self) -> None:
        self._news = trio.Event()
        await self._news.wait()


class Multiplexer:
    def __init__(self, name: str, on_channel: Callable[[Channel], None] | None = None) -> None:
        """`name` is the other end's. Only the far end has `on_channel`."""
        self.channels: dict[int, Channel] = {}
        # Where channels wait for their turn or their window.
        self.room = trio.lowlevel.ParkingLot()
        self.heard_at = trio.current_time()
        self._name = name
        self._on_channel = on_channel
        self._unsent = bytearray()
        self._has_unsent = trio.Event()
        self._chatter = Allowance(_CHATTER_PER_SECOND, _CHATTER_BURST)
        self._is_over = False
        is_hub = on_channel is None
        self.h2 = _Connection(H2Configuration(client_side=is_hub))
        self.h2.local_settings = Settings(
            is_hub,
            {
                SettingCodes.ENABLE_PUSH: 0,
                SettingCodes.INITIAL_WINDOW_SIZE: WINDOW_BYTES,
                SettingCodes.MAX_FRAME_SIZE: _FRAME_BYTES,
                SettingCodes.MAX_CONCURRENT_STREAMS: LINK_CHANNELS,
            },
        )
        self.h2.max_inbound_frame_size = _FRAME_BYTES
        self.h2.initiate_connection()
        self.h2.increment_flow_control_window(_LINK_WINDOW_BYTES)
        self.flush()

    def open(self, path: str) -> Channel:
        if self._is_over:
            raise Refusal("machine_unreachable", self._name)
        if len(self.channels) >= min(LINK_CHANNELS, self.h2.remote_settings.max_concurrent_streams):
            raise Refusal("limit", f"a link carries {LINK_CHANNELS} connections at most")
        id = self.h2.get_next_available_stream_id()
        self.h2.send_headers(
            id, [(":method", "POST"), (":scheme", "etabli"), (":authority", "link"), (":path", path)]
        )
        self.flush()
        self.channels[id] = Channel(self, id, path)
        return self.channels[id]

    def flush(self) -> None:
        if data := self.h2.data_to_send():
            self._unsent += data
            self._has_unsent.set()

    def has_room(self) -> bool:
        return len(self._unsent) < _TURN_BYTES

    def acknowledge(self, id: int, size: int) -> None:
        if not self._is_over:
            self.h2.acknowledge_received_data(size, id)
            self.flush()

    async def serve(self, stream: trio.abc.Stream, early: bytes = b"") -> NoReturn:
        """Raises the refusal that says how the link ended. `early` was already read from the stream."""
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._write, stream)
            nursery.start_soon(self._watch)
            try:
                self._take(early)
                await self._read(stream)
            finally:
                self._is_over = True
                for channel in list(self.channels.values()):
                    channel.end()
        raise AssertionError

    async def _read(self, stream: trio.abc.Stream) -> NoReturn:
        with contextlib.suppress(trio.BrokenResourceError):
            while data := await stream.receive_some(_READ_BYTES):
                began = trio.current_time()
                # A few bytes that complete no frame are no sign of life. Stray text, as from a shell, looks
                # like the start of a huge frame, which would then swallow the answers to pings.
                if self._take(bytes(data)) or len(data) >= KIB:
                    self.heard_at = began
                # Whatever it sends, one machine gets at most half of the service's time.
                if (spent := trio.current_time() - began) > _LONG_READ_SECONDS:
                    await trio.sleep(min(spent, 1))
        raise Refusal("link_lost", self._name)

    def _take(self, data: bytes) -> bool:
        """Hands the bytes to h2, and says whether they completed a frame."""
        try:
            received = self.h2.receive_data(data)
        except (H2Error, ValueError) as error:
            raise Refusal("link_garbled", "it sent what is no part of the protocol") from error
        chatter = sum(not (isinstance(each, events.DataReceived) and each.data) for each in received)
        self.flush()
        if not self._chatter.take(chatter) or len(self._unsent) > _UNSENT_BYTES:
            raise flooded()
        for event in received:
            self._dispatch(event)
        return bool(received)

    def _dispatch(self, event: events.Event) -> None:
        match event:
            case events.RequestReceived() if self._on_channel:
                path = dict(event.headers).get(b":path", b"").decode(errors="replace")
                self.channels[event.stream_id] = Channel(self, event.stream_id, path)
                self._on_channel(self.channels[event.stream_id])
            case events.DataReceived() | events.ResponseReceived() | events.StreamReset():
                if channel := self.channels.get(event.stream_id):
                    channel.take(event)
            case events.WindowUpdated() | events.RemoteSettingsChanged():
                self.room.unpark_all()
            case events.ConnectionTerminated():
                raise Refusal("link_lost", self._name)

    async def _write(self, stream: trio.abc.Stream) -> None:
        # If the stream breaks, the reader says so once it has read all.
        with contextlib.suppress(trio.BrokenResourceError):
            while True:
                await self._has_unsent.wait()
                data, self._unsent, self._has_unsent = self._unsent, bytearray(), trio.Event()
                self.room.unpark_all()
                await stream.send_all(data)

    async def _watch(self) -> NoReturn:
        """Data shows that the link is alive too, so one that is only slow is not taken for stalled.

        It counts pings and not seconds, so a pause of this very process is not blamed on the other end.
        """
        silence = _FAR_SILENCE_SECONDS if self._on_channel else LINK_SILENCE_SECONDS
        unanswered = 0
        while unanswered * _PING_SECONDS < silence:
            heard_at = self.heard_at
            if not (self._on_channel or self._is_over):
                self.h2.ping(bytes(8))
                self.flush()
            await trio.sleep(_PING_SECONDS)
            unanswered = unanswered + 1 if self.heard_at == heard_at else 0
        raise Refusal("link_stalled", self._name)
