import json
import os

import anyio
import pytest
import trio
import trio.testing

from etabli.workers.drivers.claude.sdk.tokens import TokenTap

OTHER = b'{"type":"result"}\n'


def token(text):
    event = {"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": text}}
    return json.dumps({"type": "stream_event", "event": event}, separators=(",", ":")).encode() + b"\n"


class Output:
    """`seen` has the tokens that were taken together as a list, and what was left to the SDK as bytes."""

    def __init__(self):
        self.reading, self.writing = os.pipe()
        os.set_blocking(self.reading, False)
        self.seen, self.rest, self.is_caught_up = [], 0, True
        self.tap = TokenTap(self.reading, self._take, lambda: self.is_caught_up)

    def _take(self, tokens):
        self.seen.append([each.event.delta.text for each in tokens])
        return self.rest

    async def read(self):
        async for chunk in self.tap:
            self.seen.append(chunk)

    async def write(self, data):
        os.write(self.writing, data)
        await trio.testing.wait_all_tasks_blocked()


@pytest.fixture
async def output(mock_clock):
    output = Output()
    async with trio.open_nursery() as nursery:
        nursery.start_soon(output.read)
        yield output
        nursery.cancel_scope.cancel()
    os.close(output.reading)
    os.close(output.writing)


async def test_tokens_are_taken_together_and_keep_their_place_among_messages(output):
    await output.write(token("a") + token("b") + OTHER + token("c"))
    assert output.seen == [["a", "b"], OTHER, ["c"]]


async def test_no_token_overtakes_a_message_that_is_still_in_the_queue(output):
    output.is_caught_up = False
    await output.write(token("a"))
    assert output.seen == [token("a")]


@pytest.mark.parametrize("line", [token("\ud83d"), token(None), token("a")[:-3] + b"\n"])
async def test_a_token_that_needs_mending_is_left_to_the_usual_way(output, line):
    await output.write(line + token("b"))
    assert output.seen == [line, ["b"]]


async def test_a_line_that_comes_in_two_reads_is_passed_on_whole(output):
    await output.write(token("a")[:-5])
    await output.write(token("a")[-5:] + b'{"type":"user","quoted":')
    await output.write(token("b") + token("c"))
    assert b"".join(output.seen[:-1]) == token("a") + b'{"type":"user","quoted":' + token("b")
    assert output.seen[-1] == ["c"]


async def test_in_a_crowd_a_lone_token_is_taken_at_once_and_the_next_ones_gather(output, mock_clock):
    output.rest = 0.2
    for text in "abc":
        await output.write(token(text))
    assert output.seen == [["a"]]
    for _ in range(2):
        mock_clock.jump(0.2)
        await trio.testing.wait_all_tasks_blocked()
    await output.write(token("d"))
    assert output.seen == [["a"], ["b", "c"], ["d"]]


async def test_the_end_of_the_output_ends_the_stream():
    output = Output()
    os.close(output.writing)
    with pytest.raises(anyio.EndOfStream):
        await output.tap.receive()
    os.close(output.reading)
