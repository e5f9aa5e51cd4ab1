import json

import pytest
import trio
from trio.testing import wait_all_tasks_blocked

from etabli.protocol.limits import UNSENT_PATCH_BYTES, UNSENT_REPLY_BYTES
from etabli.supervisor.commands.subscriber import Subscriber, Subscription


class Client:
    def __init__(self):
        self.received, self.rejoined = [], []
        self.reads = trio.Semaphore(0)
        self.subscriber = Subscriber(lambda: b"{}")
        self.run = Subscription("r", self.subscriber.wake, self.rejoined.append)
        self.subscriber.subscriptions["r"] = self.run

    async def send(self, message):
        await self.reads.acquire()
        self.received.append(json.loads(message))

    async def read(self, messages):
        for _ in range(messages):
            self.reads.release()
        await wait_all_tasks_blocked()


@pytest.fixture
async def client(nursery):
    client = Client()
    nursery.start_soon(client.subscriber.write, client.send)
    client.run.snapshot(10, b"{}")
    await client.read(1)
    return client


async def test_a_patch_leaves_at_once_and_those_behind_a_busy_writer_are_merged(autojump_clock, client):
    for batch in (b"[1]", b"[2]", b"[3,4]"):
        client.run.patches(batch)
        await wait_all_tasks_blocked()
    await client.read(2)
    sent = [(each["base"], each["seq"], each["patches"]) for each in client.received[1:]]
    assert sent == [(10, 11, [1]), (11, 13, [2, 3, 4])]
    assert trio.current_time() == 0


async def test_a_client_that_falls_behind_costs_bounded_memory_and_gets_a_new_snapshot(
    autojump_clock, client
):
    batch = b'["%b"]' % (b"x" * 100_000)
    for _ in range(10 * UNSENT_PATCH_BYTES // len(batch)):
        client.run.patches(batch)
        await wait_all_tasks_blocked()
    assert client.rejoined == []
    await client.read(5)
    assert (len(client.received), client.rejoined) == (2, [client.run])


async def test_a_client_that_asks_and_never_reads_is_dropped(autojump_clock):
    client = Client()
    for _ in range(3):
        client.subscriber.reply(b" " * UNSENT_REPLY_BYTES)
    await client.subscriber.write(client.send)
    assert client.received == []
