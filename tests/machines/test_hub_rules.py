"""What the hub makes of a machine's rows, notifications and replies, with no link and on a virtual clock."""

import contextlib
import json
import math
import uuid
from unittest import mock

import msgspec
import pytest
import trio
import trio.testing

from etabli.protocol import limits
from etabli.protocol.commands import (
    Answer,
    HoldAnswer,
    HoldMessage,
    LocateRun,
    Look,
    LookFor,
    Send,
    WatchListing,
)
from etabli.protocol.events import Notification
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.devices import NotificationLog
from etabli.protocol.replies.hub import RepositoryMarks, RunLocation
from etabli.protocol.replies.runs import Answered
from etabli.supervisor.hub.courier import deliver_held
from etabli.supervisor.hub.held import HeldMessages, parcel_of
from etabli.supervisor.hub.hub import Hub
from etabli.supervisor.hub.listing import ListingReader
from etabli.supervisor.hub.looks import Looks
from etabli.supervisor.hub.machine_row import StuckSchedules
from etabli.supervisor.hub.memory import Memory
from etabli.supervisor.hub.notifications import pass_on_notifications
from etabli.supervisor.hub.remote_runs import RemoteRuns
from etabli.supervisor.notifications.logbook import Logbook


def row(id, **fields):
    return {"run": id, "cwd": "/shop", "opened_at": 1, **fields}


async def tell(reader, **event):
    await reader.read("listing" if "runs" in event else "listing_changed", json.dumps(event).encode())


@pytest.fixture
async def remote():
    """`ours` is a run of the hub. `lab` has one run, which has taken the place of `first`."""
    remote = RemoteRuns(lambda run: run == "ours")
    await tell(ListingReader("lab", remote), runs=[row("second", work="first")])
    return remote


@contextlib.asynccontextmanager
async def linked(task, *arguments):
    """One link's life."""
    async with trio.open_nursery() as nursery:
        nursery.start_soon(task, *arguments)
        await trio.sleep(1)
        yield
        await trio.sleep(10)
        nursery.cancel_scope.cancel()


async def test_a_later_version_s_row_is_read_as_far_as_it_is_understood(remote):
    reader = ListingReader("desk", remote)
    later = {"outcome": "dazzled", "mood": 3, "driver": "sdk", "capabilities": ["screen", "telepathy"]}
    await tell(reader, runs=[row("a", title="Été", machine="lab", **later)])
    run = remote.find("a")
    assert (run.machine, run.title, run.outcome, run.capabilities) == ("desk", "Été", None, ("screen",))
    await tell(reader, changed={"a": {"outcome": "done", "machine": None}}, added=[row("b")])
    assert remote.find("a") == msgspec.structs.replace(run, outcome="done")
    assert remote.count_awake("desk") == 2
    await tell(reader, runs=[row("c", state="ended", ending={"reason": "evaporated", "at": 2})])
    assert remote.count_awake("desk") == 0
    assert [each.run for each in remote.all()] == ["second", "c"]


@pytest.mark.parametrize(
    ("event", "code"),
    [
        ({"added": [row("b"), row("ours")]}, "foreign_run"),
        ({"runs": [row("second")]}, "foreign_run"),
        ({"added": [row("first")]}, "foreign_run"),
        ({"changed": {"a": {"work": "ours"}}}, "foreign_run"),
        ({"changed": {"a": {"successor": "second"}}}, "foreign_run"),
        ({"changed": {"second": {"title": "Mine"}}}, "foreign_run"),
        ({"removed": ["second"]}, "foreign_run"),
        ({"changed": {"a": {"run": "b"}}}, "link_garbled"),
        ({"added": [row("../b")]}, "link_garbled"),
        ({"added": [{"run": "b"}]}, "link_garbled"),
    ],
)
async def test_a_row_that_is_not_its_own_or_is_garbage_changes_nothing(remote, event, code):
    reader = ListingReader("desk", remote)
    await tell(reader, runs=[row("a")])
    before = remote.all()
    with pytest.raises(Refusal) as refusal:
        await tell(reader, **event)
    assert (refusal.value.problem.code, remote.all()) == (code, before)


async def test_a_listing_is_bounded_in_size_and_in_pace(autojump_clock, remote):
    reader, long = ListingReader("desk", remote), "x" * (limits.MACHINE_ROW_BYTES // 2)
    await tell(reader, runs=[row("a", title=long, active_at=1e308, work="a")])
    assert (len(remote.find("a").title), remote.find("a").active_at < limits.NEVER) == (
        limits.PATH_CHARS,
        True,
    )
    await tell(reader, changed={"a": {"model": long}})
    with pytest.raises(Refusal, match="too long"):
        await tell(reader, changed={"a": {"base": long}})
    with pytest.raises(Refusal, match="too long"):
        await tell(reader, added=[row(f"b{number}", model=long) for number in range(31)])
    with pytest.raises(Refusal, match="flood"):
        await tell(reader, removed=["a"] * 2 * limits.MACHINE_RUNS)
    await trio.sleep(20)
    await tell(reader, removed=["a"] * 2 * limits.MACHINE_RUNS)


async def test_a_long_listing_lets_other_tasks_run_and_stops_when_its_link_does(remote):
    reader, rows = ListingReader("desk", remote), [row(f"r{number}") for number in range(1000)]
    async with trio.open_nursery() as nursery:
        nursery.start_soon(lambda: tell(reader, runs=rows))
        while not (seen := len(remote.of("desk"))):
            await trio.lowlevel.checkpoint()
        nursery.cancel_scope.cancel()
    assert len(remote.of("desk")) == seen < 1000


def test_the_marks_that_one_machine_gives_for_the_others_fit_in_a_message():
    marks = {"roots": [], "remotes": [], "checkout": "~/shop", "inner": "."}
    assert msgspec.convert(marks, RepositoryMarks)
    huge = "x" * limits.SOCKET_MESSAGE_BYTES
    for field in (
        {"roots": [huge]},
        {"remotes": [huge]},
        {"remotes": ["x"] * 999},
        {"checkout": huge},
        {"inner": huge},
    ):
        with pytest.raises(msgspec.ValidationError):
            msgspec.convert(marks | field, RepositoryMarks)


async def test_a_work_stays_its_machine_s_while_a_move_lists_two_of_its_runs(remote):
    reader = ListingReader("lab", remote)
    await tell(reader, added=[row("third", work="first")])
    await tell(reader, removed=["second"])
    assert remote.is_foreign("first", "desk")
    await tell(reader, removed=["third"])
    assert not remote.is_foreign("first", "desk")


def test_only_the_schedules_that_have_paused_by_themselves_are_counted():
    stuck, failed = StuckSchedules(), {"paused": True, "problem": {"code": "of a later version"}}
    events = [
        {
            "schedules": [{"id": "a", **failed}, {"id": "b", **failed}, {"id": "c", "paused": True}],
            "removed": [],
        },
        {"schedules": [{"id": "a", "paused": False}], "removed": []},
        {"schedules": [], "removed": ["b"]},
    ]
    assert [stuck.count_after(json.dumps(each).encode()) for each in events] == [2, 1, 0]


class FarLogbook:
    def __init__(self, state):
        self.logbook = Logbook(state)

    async def insist(self, command):
        return await self.logbook.read(command.after)

    def notify(self, occasion, run=None, request=None, schedule=None):
        address = "//elsewhere.test"
        self.logbook.add(Notification(occasion, run, request, address, "shop", "Text", schedule=schedule))


async def test_notifications_come_once_across_cuts_and_restarts_of_either_side(
    autojump_clock, remote, tmp_path, monkeypatch
):
    # The virtual clock would not wait for a thread.
    monkeypatch.setattr(
        trio.to_thread, "run_sync", mock.AsyncMock(side_effect=lambda work, *given: work(*given))
    )
    await tell(ListingReader("desk", remote), runs=[row("a", asking=["open-r1"]), row("b")])
    far, memory, told = FarLogbook(tmp_path), Memory(tmp_path, remote), []
    far.notify("failed", "b")
    assert [*tmp_path.iterdir()] == [], "a service that has no hub keeps none"
    async with linked(pass_on_notifications, "desk", far, remote, memory, told.append):
        far.notify("finished", "b")
    assert told == [Notification("finished", "b", None, "?run=b&machine=desk", "desk:shop", "Text")]

    for each in (("waiting", "a", "settled"), ("waiting", "a", "open"), ("reminder", "a", "open")):
        far.notify(*each)
    for each in (("failed", "second"), ("failed", "ours"), ("dazzled", "b"), ("test",)):
        far.notify(*each)
    far.notify("schedule", schedule="nightly")
    for _ in range(2):
        far, memory = FarLogbook(tmp_path), Memory(tmp_path, remote)
        memory.load("desk")
        async with linked(pass_on_notifications, "desk", far, remote, memory, told.append):
            pass
    assert [(each.occasion, each.address) for each in told[1:]] == [
        ("reminder", "?run=a&request=open&machine=desk"),
        ("schedule", "schedules?schedule=nightly&machine=desk"),
    ]


class Listener(list):
    async def post(self, command):
        self.append(command)


async def test_a_machine_hears_only_of_the_looks_at_its_own_runs(autojump_clock, remote):
    looks, heard = Looks(remote), Listener()
    looks.look("tab", Look("new"))
    async with linked(looks.carry, "desk", heard):
        await tell(ListingReader("desk", remote), runs=[row("new")])
        for look in (Look("second"), Look("ours"), Look(inbox=True), None):
            await trio.sleep(1)
            looks.look("tab", look)
    assert heard == [LookFor("0", "new"), LookFor("0"), LookFor("0", inbox=True), LookFor("0", gone=True)]


class FarRuns:
    """Takes each id once, as a run does. `faults` are raised one by one, each after the command was taken."""

    name = "desk"

    def __init__(self):
        self.taken, self.decisions, self.faults = {}, {}, {}

    @contextlib.asynccontextmanager
    async def client(self, device):
        self.device = device
        yield self

    async def call(self, command):
        device = self.device
        await trio.sleep(0.1)
        if command.run == "stopped":
            raise Refusal("run_ended", command.run)
        is_first = isinstance(command, Answer) and command.request not in self.decisions
        if is_first:
            self.decisions[command.request] = {"answer": command.decision, "device": device}
        elif isinstance(command, Send):
            self.taken.setdefault(command.prompt, command.text)
        if faults := self.faults.get(command.run):
            raise Refusal(faults.pop())
        return Answered(is_first)

    async def ask(self, _):
        return json.dumps({"decisions": [{"id": id, **each} for id, each in self.decisions.items()]})


async def test_held_messages_arrive_in_order_and_a_stuck_run_delays_no_other(autojump_clock, tmp_path):
    held, far = HeldMessages(tmp_path), FarRuns()
    again = HoldMessage("desk", "a", "one", uuid.uuid4())
    others = [("a", "two"), ("a", "never"), ("stopped", "kept"), ("b", "other"), ("b", "next")]
    for command in (again, *(HoldMessage("desk", *each) for each in others), again):
        held.add(parcel_of(command, "Phone"))
    held.dismiss(next(each.id for each in held.shown() if each.text == "never"))
    far.faults["a"] = ["machine_unreachable", "no_answer", "shutting_down"]
    held = HeldMessages(tmp_path)
    async with linked(deliver_held, held, far):
        last = held.add(parcel_of(HoldMessage("desk", "b", "last"), ""))
        await trio.sleep(0.05)
        with pytest.raises(Refusal, match="already left"):
            held.dismiss(last.id)
    assert [text for text in far.taken.values() if text != "one"] == ["other", "next", "last", "two"]
    assert len(far.taken) == 5
    (kept,) = HeldMessages(tmp_path).shown()
    assert (kept.text, kept.state, kept.problem.code) == ("kept", "refused", "run_ended")


async def test_an_answer_is_too_late_only_if_another_settled_its_request(autojump_clock, tmp_path):
    held, far = HeldMessages(tmp_path), FarRuns()
    far.decisions["expired"] = {"answer": "expired", "device": ""}
    far.faults["a"] = ["machine_unreachable"]
    for request, decision in (("cut", "allow"), ("cut", "deny"), ("expired", "deny")):
        held.add(parcel_of(HoldAnswer("desk", "a", request, decision, "Because"), "Phone"))
    async with linked(deliver_held, held, far):
        pass
    assert far.decisions["cut"] == {"answer": "allow", "device": "Phone"}
    assert [(each.request, each.state, each.text) for each in held.shown()] == [
        ("expired", "too_late", "Because")
    ]


def test_what_cannot_be_held_is_refused_and_a_removed_machine_s_messages_keep_their_text(tmp_path):
    held, long = HeldMessages(tmp_path), HoldMessage("desk", "a", "x" * limits.PROMPT_CHARS)
    with pytest.raises(Refusal, match="empty"):
        parcel_of(HoldMessage("desk", "a", " \n"), "")
    for _ in range(limits.HELD_CHARS // limits.PROMPT_CHARS):
        held.add(parcel_of(long, ""))
    with pytest.raises(Refusal, match="held at most"):
        held.add(parcel_of(HoldMessage("desk", "a", "One more"), ""))
    held.give_up("desk")
    assert {(each.text, each.problem.code) for each in held.shown()} == {(long.text, "unknown_machine")}
    with pytest.raises(Refusal, match="cannot be written"):
        HeldMessages(tmp_path / "missing").add(parcel_of(long, ""))


class FarClient:
    """Lists nothing, and has the archived runs that it is given. With none, it answers no question."""

    welcome = mock.Mock(features=["listing"])

    def __init__(self, *archived):
        self.archived = archived

    async def post(self, command):
        if isinstance(command, WatchListing):
            await self.on_event("listing", b'{"runs": []}')

    async def insist(self, command):
        await trio.sleep(0 if command.after is None else math.inf)
        return NotificationLog(0, [])

    async def call(self, command):
        if not (self.archived and isinstance(command, LocateRun)):
            await trio.sleep_forever()
        if command.run not in self.archived:
            raise Refusal("unknown_run", command.run)
        return RunLocation(None)

    async def ask(self, _):
        await trio.sleep(0 if self.archived else math.inf)
        return json.dumps([row(each) for each in self.archived]).encode()


async def test_a_silent_machine_is_left_out_and_a_run_that_two_claim_goes_to_neither(
    autojump_clock, nursery, tmp_path
):
    runs = mock.Mock(find={"ours": "a run"}.get)
    machines = mock.Mock(all=list, followers=[], on_removed=[])
    hub = Hub(tmp_path, runs, machines, mock.Mock())
    far = {"silent": FarClient(), "desk": FarClient("a", "both"), "lab": FarClient("both", "ours")}
    for name, client in far.items():
        peer = mock.Mock()
        peer.name = name
        await nursery.start(*machines.followers, peer, client)
    assert await hub.questions.machine_of("a") == "desk"
    for run, message in (("both", "another machine's"), ("nowhere", "There is no run")):
        with pytest.raises(Refusal, match=message):
            await hub.questions.machine_of(run)
    listed = {(each.machine, each.run) for each in await hub.questions.archived_runs()}
    assert listed == {("desk", "a"), ("desk", "both"), ("lab", "both")}


async def test_a_reply_that_comes_as_its_machine_is_removed_leaves_nothing_remembered(tmp_path):
    machines = mock.Mock(all=list, followers=[], on_removed=[])
    Hub(tmp_path, mock.Mock(), machines, mock.Mock())
    peer, client, has_come = mock.Mock(), FarClient(), trio.Event()
    peer.name = "desk"

    async def insist(command):
        if command.after is not None:
            await has_come.wait()
        return NotificationLog(7, [])

    client.insist = insist
    async with trio.open_nursery() as link:
        await link.start(*machines.followers, peer, client)
        await trio.testing.wait_all_tasks_blocked()
        has_come.set()
        link.cancel_scope.cancel()
        for forget in machines.on_removed:
            forget("desk")
    assert [*tmp_path.glob("machine-runs/*")] == []
