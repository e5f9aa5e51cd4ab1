import itertools

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from etabli.protocol.private.framing import FrameError, FrameReader, frame
from etabli.protocol.private.pipe import Changed, Greeting


def read_all(reader):
    return [msgspec.msgpack.decode(payload, type=Changed).patches for payload in iter(reader.take, None)]


@given(st.lists(st.binary(max_size=300)), st.lists(st.integers(0, 3000)))
def test_frames_come_back_whole_however_the_stream_is_cut(payloads, cuts):
    stream = b"".join(frame(Changed(payload)) for payload in payloads)
    bounds = [0, *sorted(cuts), len(stream)]
    reader, received = FrameReader(), []
    for start, end in itertools.pairwise(bounds):
        reader.feed(stream[start:end])
        received += read_all(reader)
    reader.end()
    assert received == payloads


@given(st.binary(max_size=50), st.data())
def test_a_torn_frame_is_never_delivered_and_is_reported(payload, data):
    whole = frame(Changed(payload))
    reader = FrameReader()
    reader.feed(whole + whole[: data.draw(st.integers(1, len(whole) - 1))])
    assert read_all(reader) == [payload]
    with pytest.raises(FrameError, match="into a frame"):
        reader.end()


def test_an_oversized_frame_is_refused_from_its_header_alone():
    reader = FrameReader(limit=1000)
    reader.feed((1001).to_bytes(4))
    with pytest.raises(FrameError, match="1001 bytes is over the limit of 1000"):
        reader.take()


def test_the_greeting_keeps_the_shape_that_every_version_reads():
    assert frame(Greeting(1, 2, "r")) == b"\x00\x00\x00\x15\x83\xa7version\x01\xa3pid\x02\xa3run\xa1r"
