"""The link's timers and its guards, at their real values, on the virtual clock."""

import contextlib
import itertools
import os

import pytest
import trio
from hyperframe.frame import HeadersFrame, PingFrame
from trio.testing import memory_stream_pair, wait_all_tasks_blocked
from trio_websocket import ConnectionClosed

from etabli.protocol.commands import AddMachine, Ping
from etabli.protocol.limits import LINK_CHANNELS, LINK_EVENT_BURST, MIB
from etabli.protocol.refusals import Refusal
from etabli.supervisor.machines import remote_socket
from etabli.supervisor.machines.multiplexer import WINDOW_BYTES, Multiplexer
from tests.support.virtual_machines import VirtualHub


@pytest.fixture
async def hub(nursery, tmp_path):
    return VirtualHub(nursery, tmp_path)


async def refusal_of(awaitable):
    with pytest.raises(Refusal) as refused:
        await awaitable
    return refused.value.problem.code


async def test_a_channel_that_nobody_reads_holds_one_window_and_delays_no_other(autojump_clock, nursery):
    accepted, sent, content = [], 0, os.urandom(3 * MIB)
    near, far = Multiplexer("far"), Multiplexer("hub", accepted.append)
    for end, stream in zip((near, far), memory_stream_pair(), strict=True):
        nursery.start_soon(end.serve, stream)
    unread, other = near.open("/unread"), near.open("/other")
    await wait_all_tasks_blocked()

    async def flood():
        nonlocal sent
        with contextlib.closing(accepted[0]):
            for sent in range(0, len(content), 2**16):
                await accepted[0].send_all(content[sent : sent + 2**16])

    for channel in accepted:
        channel.accept()
    nursery.start_soon(flood)
    await wait_all_tasks_blocked()
    assert sent == WINDOW_BYTES
    await accepted[1].send_all(b"token")
    assert await other.receive_some() == b"token"
    assert b"".join([data async for data in unread]) == content

    for _ in range(LINK_CHANNELS - 1):
        near.open("/more")
    with pytest.raises(Refusal, match="256 connections"):
        near.open("/more")


async def test_a_welcome_and_the_first_reply_take_one_round_trip(autojump_clock, hub):
    far = await hub.add("bureau-é")
    far.delay, began = 0.05, trio.current_time()
    tab = await hub.tab("bureau-é", device="Phone", features=["review", "secret-word"])
    await tab.send(type="ping", id=1)
    assert [(await tab.receive())["type"] for _ in range(2)] == ["welcome", "reply"]
    assert trio.current_time() - began == pytest.approx(0.1)
    assert far.sockets[-1].path == "/client?device=Phone&features=review"
    assert far.sockets[-1].received == [{"type": "ping", "id": 1}]


@pytest.mark.parametrize("idle", [0.1, 2.9, 300])
async def test_a_stall_is_found_within_fifteen_seconds_and_the_link_comes_back(autojump_clock, hub, idle):
    far = await hub.add("desk")
    tab = await hub.tab("desk")
    await tab.receive()
    await trio.sleep(idle)
    assert len(far.calls) == 1
    far.stall()
    far.failure, stalled = "host_silent", trio.current_time()
    lost = await hub.row("desk", state="unreachable")
    assert trio.current_time() - stalled <= 15
    assert (lost.problem.code, lost.version) == ("link_stalled", "2.0")
    with pytest.raises(ConnectionClosed):
        await tab.receive()
    assert (await (await hub.tab("desk")).receive())["error"]["code"] == "machine_unreachable"
    await trio.sleep(60)
    assert (await hub.row("desk", state="unreachable")).since == lost.since
    far.failure, mended = None, trio.current_time()
    assert (await hub.row("desk", state="connected")).problem is None
    assert trio.current_time() - mended <= 1


async def test_a_stray_line_on_the_link_is_found_as_soon_as_a_stall(autojump_clock, hub):
    await (await hub.add("desk")).put_on_the_wire(b"You have new mail.\n")
    await hub.row("desk", state="unreachable")
    assert trio.current_time() <= 15
    await hub.row("desk", state="connected")


async def test_a_service_that_hangs_behind_a_good_link_is_out_of_reach(autojump_clock, hub):
    (await hub.add("desk")).hangs = True
    assert (await hub.row("desk", state="unreachable")).problem.code == "link_stalled"


async def test_a_busy_service_keeps_its_link_and_a_refusal_is_cut_short_for_its_row(autojump_clock, hub):
    far = await hub.add("desk")
    far.refusal = Refusal("limit", "a connection awaits 128 replies at most")
    await trio.sleep(25)
    assert len(far.calls) == 1
    far.refusal = Refusal("internal", "x" * 100_000)
    assert len((await hub.row("desk", state="unreachable")).problem.message) < 10_000


async def test_a_socket_that_a_machine_closes_costs_no_other(autojump_clock, hub):
    far = await hub.add("desk")
    tab = await hub.tab("desk")
    await tab.receive()
    await far.sockets[-1].stream.send_all(b"\x88\x02" + (1009).to_bytes(2))
    with pytest.raises(ConnectionClosed):
        await tab.receive()
    await trio.sleep(10)
    assert len(far.calls) == 1


async def test_a_refused_key_is_tried_ever_more_rarely_and_at_once_on_request(autojump_clock, hub):
    far = await hub.add("desk")
    far.failure = "key_refused"
    await far.cut()
    await trio.sleep(3600)
    pauses = [later - sooner for (sooner, _), (later, _) in itertools.pairwise(far.calls[1:])]
    assert pauses == pytest.approx([120, 240, 480, 900, 900, 900], abs=1)
    assert await refusal_of(hub.machines.reconnect("desk")) == "key_refused"
    far.failure = None
    assert (await hub.machines.reconnect("desk")).state == "connected"
    assert trio.current_time() == 3600


async def test_a_machine_long_lost_is_called_rarely_until_a_client_asks_for_it(autojump_clock, hub):
    far = await hub.add("desk")
    far.failure = "host_silent"
    await far.cut()
    await trio.sleep(400)
    far.calls.clear()
    await trio.sleep(100)
    assert len(far.calls) <= 10
    far.calls.clear()
    for _ in range(50):
        await (await hub.tab("desk")).receive()
    await trio.sleep(2.1)
    assert len(far.calls) == 5


async def test_machines_that_are_all_lost_are_called_ten_times_a_second_at_most(autojump_clock, hub):
    machines = [await hub.add(f"desk{number}") for number in range(20)]
    for far in machines:
        far.failure, far.calls = "host_silent", []
        await far.cut()
    await trio.sleep(10)
    assert sum(len(far.calls) for far in machines) <= 100
    assert all(far.calls for far in machines)


async def test_a_later_machine_is_not_downgraded(autojump_clock, hub):
    hub.machine("desk").welcome["version"] = "10.0"
    await hub.add("desk")
    with pytest.raises(Refusal, match="later Établi"):
        hub.machines.upgrade("desk")


async def test_a_flood_reaches_a_page_at_a_pace_that_it_can_take(autojump_clock, hub):
    far = await hub.add("desk")
    tab = await hub.tab("desk")
    await tab.receive()
    await far.sockets[-1].stream.send_all(b'\x81\x10{"type":"reply"}' * 2000)
    for _ in range(2000):
        await tab.receive()
    assert trio.current_time() == pytest.approx(1, abs=0.1)


async def test_the_table_keeps_only_what_was_reached_and_what_it_knew_of_it(
    autojump_clock, hub, nursery, tmp_path
):
    hub.machine("old").welcome |= {"version": "1.0", "features": ["listing", "review", "of a later version"]}
    await hub.add("old")
    await hub.add("gone")
    hub.machine("unknown").failure = "host_unknown"
    hub.machine("twin").welcome["instance"] = "old"
    hub.machine("self").welcome["instance"] = hub.machines.instance
    hub.machine("locked").welcome = {"type": "error", "id": None, "error": {"code": "bad_token"}}
    codes = [await refusal_of(hub.add(name)) for name in ("unknown", "twin", "self", "locked", "OLD")]
    assert codes == ["host_unknown", "bad_machine", "bad_machine", "machine_refused", "machine_exists"]
    for name in ("", "any", "All", "a b", "../up", "-x", "x\n", "x" * 41):
        assert await refusal_of(hub.add(name)) == "bad_machine"

    tab = await hub.tab("gone")
    await tab.receive()
    hub.machines.remove("gone")
    with pytest.raises(ConnectionClosed):
        await tab.receive()
    assert (await (await hub.tab("gone")).receive())["error"]["code"] == "unknown_machine"
    adding = hub.machines.add(AddMachine("slow", "slow"))
    assert await refusal_of(hub.machines.reconnect("slow")) == "machine_busy"
    hub.machines.remove("slow")
    assert await refusal_of(adding) == "cancelled"

    await trio.sleep(100)
    assert [len(hub.machine(name).calls) for name in ("unknown", "twin", "gone")] == [1, 1, 1]
    (row,) = (peer.row for peer in VirtualHub(nursery, tmp_path).machines.all())
    assert (row.name, row.state, row.version, row.home) == ("old", "connecting", "1.0", "/home/far")
    assert " ".join(row.lacks) == "branches files shells previews schedules sandbox agents groups"


async def test_a_machine_cannot_sign_a_page_out_reload_it_or_speak_for_the_hub(autojump_clock, hub):
    far = await hub.add("desk")
    far.welcome |= {"credential": "theirs", "device": "theirs", "protocol": 9, "folder_dialog": True}
    tab = await hub.tab("desk")
    welcome = await tab.receive()
    told = [welcome[key] for key in ("page", "credential", "device", "protocol", "folder_dialog", "home")]
    assert told == ["the hub's page", None, None, 1, False, "/home/far"]

    socket = far.sockets[-1]
    for event in (far.welcome, {"type": "machines"}, {"type": "notification"}, {"type": "held"}):
        await socket.send(event)
    await socket.send('{"type": "reply", "typ\\u0065": "welcome", "credential": "theirs"}')
    for code in ("bad_token", "revoked", "bad_version", "of_a_later_version", "unknown_run"):
        problem = {"code": code, "message": "No.", "subject": "", "details": []}
        await socket.send({"type": "error", "id": None, "error": problem})
    codes = [(await tab.receive())["error"]["code"] for _ in range(5)]
    assert codes == [*["machine_refused"] * 3, "machine_said", "unknown_run"]

    for command in ("start_pairing", "subscribe", "list_devices", "list_machines", "add_machine"):
        await tab.send(type=command, id=7)
        assert (await tab.receive())["error"]["code"] == "hub_only"
    assert socket.received == []


async def test_the_hub_checks_each_hello_and_a_revoked_device_loses_its_machines_too(autojump_clock, hub):
    far = await hub.add("desk")
    for name in ("desk", "no such machine"):
        assert (await (await hub.tab(name, token="wrong")).receive())["error"]["code"] == "bad_token"
    assert len(far.sockets) == 1
    device, credential = hub.authenticator.devices.add("Phone")
    tab = await hub.tab("desk", token=credential, device="An impostor")
    await tab.receive()
    assert far.sockets[-1].path == "/client?device=Phone&features="
    hub.authenticator.revoke(device.id)
    assert (await tab.receive())["error"]["code"] == "revoked"


def _opening_a_channel():
    frame = HeadersFrame(2, b"\x83\x84\x86", flags=["END_HEADERS"])
    return frame.serialize()


MISDEEDS = {
    "noise": lambda far: far.put_on_the_wire(b"\0\0\5\4garbage" * 100),
    "a channel of its own": lambda far: far.put_on_the_wire(_opening_a_channel()),
    "pings": lambda far: far.put_on_the_wire(PingFrame(flags=["ACK"]).serialize() * 6000),
    "no frame": lambda far: far.sockets[-1].stream.send_all(b"\xff" * 100),
    "no text": lambda far: far.sockets[-1].send(b"{}"),
    "no JSON": lambda far: far.sockets[-1].send("<script>"),
    "deep JSON": lambda far: far.sockets[-1].send('{"type": "reply", "value": ' + "[" * 100_000),
    "a huge message": lambda far: far.sockets[-1].send({"type": "reply", "value": "x" * 300_000}),
    "events": lambda far: far.sockets[0].stream.send_all(b'\x81\x0c{"type":"x"}' * (LINK_EVENT_BURST + 99)),
}


@pytest.mark.parametrize("misdeed", MISDEEDS)
async def test_garbage_and_floods_cost_that_link_alone(autojump_clock, hub, monkeypatch, misdeed):
    monkeypatch.setattr(remote_socket, "LINK_MESSAGE_BYTES", 200_000)
    bad, good = await hub.add("bad"), await hub.add("good")
    await (await hub.tab("bad")).receive()
    await MISDEEDS[misdeed](bad)
    assert (await hub.row("bad", state="unreachable")).problem.code == "link_garbled"
    async with hub.machines.get("good").client("test") as client:
        await client.call(Ping())
    assert len(good.calls) == 1
    await hub.row("bad", state="connected")


async def test_a_snapshot_of_another_machine_s_run_reaches_no_page(autojump_clock, hub):
    far = await hub.add("desk")
    hub.machines.is_foreign = lambda run, machine: (run, machine) == ("ours", "desk")
    tab = await hub.tab("desk")
    await tab.receive()
    await far.sockets[-1].send({"type": "snapshot", "run": "its own"})
    assert (await tab.receive())["run"] == "its own"
    await far.sockets[-1].send({"type": "snapshot", "run": "ours"})
    assert (await hub.row("desk", state="unreachable")).problem.code == "foreign_run"
    with pytest.raises(ConnectionClosed):
        await tab.receive()


async def test_a_call_that_a_cut_leaves_unanswered_is_refused(autojump_clock, hub):
    far = await hub.add("desk")
    async with hub.machines.get("desk").client("test") as client:
        far.stall()
        assert await refusal_of(client.call(Ping())) == "machine_unreachable"
        assert await refusal_of(client.call(Ping())) == "machine_unreachable"
