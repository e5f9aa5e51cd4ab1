"""Who is told what, on the virtual clock; then each way out, for real."""

import base64
import json
import os
import signal
import sys

import jwt
import pytest
import trio
from cryptography.hazmat.primitives.asymmetric import ec

from etabli.protocol.commands import Look
from etabli.protocol.private.pipe import Summary
from etabli.protocol.run import Ending, Run
from etabli.protocol.state import TurnOutcome
from etabli.supervisor.notifications.notifier import Notifier
from tests.supervisor.notify_command import notifications
from tests.support.push import PushService
from tests.support.scripts import bash, script
from tests.support.tab import RefusedError
from tests.support.waiting import until


class Played:
    def __init__(self, nursery, state):
        self.told = []
        self.notifier = Notifier(
            lambda each: self.told.append((each.occasion, each.request, trio.current_time())), state
        )
        nursery.start_soon(self.notifier.serve)

    async def then(self, state, seconds, result="done", **fields):
        run = Run(run="r", cwd="/", opened_at=0, state=state, **fields)
        self.notifier.observe(Summary(run, last_turn=TurnOutcome(None, result)))
        await trio.sleep(seconds)


@pytest.fixture
async def played(nursery, tmp_path):
    return Played(nursery, tmp_path)


async def test_a_request_is_told_once_as_soon_as_its_page_has_gone_unused_for_a_minute(
    autojump_clock, played
):
    played.notifier.look("elsewhere", Look(run="other"))
    played.notifier.look("tab", Look(run="r"))
    await played.then("waiting", 10, asking=("seen",))
    await played.then("waiting", 100, asking=("a", "b"))
    await played.then("waiting", 100, asking=("b",))
    await played.then("waiting", 100, asking=("b", "c"))
    assert played.told == [("waiting", "a", 60), ("waiting", "c", 210)]


async def test_closing_the_inbox_leaves_a_request_to_be_told(autojump_clock, played):
    played.notifier.look("tab", Look(inbox=True))
    await played.then("waiting", 10, asking=("a",))
    played.notifier.look("tab", None)
    await trio.sleep(5)
    assert played.told == [("waiting", "a", 11)]


async def test_only_the_last_of_several_turns_is_told_and_no_interrupt_or_stop(autojump_clock, played):
    await played.then("ready", 10)
    for pause, result in ((0.5, "done"), (9.5, "done"), (10, "interrupted"), (10, "error")):
        await played.then("working", 10)
        await played.then("ready", pause, result)
    await played.then("working", 10)
    await played.then("ready", 10, stopping=True)
    await played.then("ended", 10, ending=Ending("stopped", 0))
    await played.then("failed", 10, ending=Ending("cli_died", 0))
    assert played.told == [("finished", None, 31.5), ("failed", None, 71), ("failed", None, 110)]


async def test_an_end_is_told_unless_the_page_that_shows_it_is_used_afterwards(autojump_clock, played):
    for is_used in (True, False):
        played.notifier.look("tab", Look(run="r"))
        await played.then("working", 10)
        await played.then("ready", 10)
        if is_used:
            played.notifier.look("tab", Look())
        await trio.sleep(80)
    played.notifier.look("tab", Look(run="r"))
    await played.then("failed", 100, ending=Ending("cli_died", 0))
    assert played.told == [("finished", None, 160), ("failed", None, 260)]


def test_a_command_that_hangs_still_gets_each_notification_on_stdin_and_delays_nothing(instance):
    record = "import sys, time; open('told', 'a').write(sys.stdin.read()); time.sleep(600)"
    command = json.dumps([sys.executable, "-c", record, "$(touch injected)"])
    (instance.folder("etabli") / "config.toml").write_text(
        f"notify_command = {command}\nnotify_details = true"
    )
    tab = instance.start().tab()

    def told(count):
        so_far = notifications(instance, count)
        assert len(so_far) == count
        return so_far[-1]

    run = tab.open(instance.project)
    prompt = tab.send(run, script(bash("touch '$(touch injected)'")))
    request, first = tab.request(run)["id"], told(1)
    assert (first["occasion"], first["body"]) == ("waiting", "project · Bash: touch '$(touch injected)'")
    assert (
        first["url"]
        == f"{instance.url}/?run={run}&session={tab.state(run)['run']['session']}&request={request}"
    )
    tab.answer(run)
    state = tab.finish(run, prompt)
    assert told(2)["occasion"] == "finished"
    os.kill(state["run"]["cli_pid"], signal.SIGKILL)
    assert told(3)["occasion"] == "failed"
    assert not list(instance.home.rglob("injected"))
    instance.signal(signal.SIGTERM)
    until(lambda: not instance.processes())


def test_the_test_button_says_why_a_command_failed(instance):
    tab = instance.start("--notify-command", "sh -c 'exit 3'").tab()
    with pytest.raises(RefusedError, match="sh exited with code 3"):
        tab.call("test_notification")


def test_a_push_is_signed_encrypted_bare_unless_asked_and_dropped_once_expired_or_revoked(service, tab, run):
    phone = service.tab(secret="", pair=tab.call("start_pairing")["code"])
    key = tab.call("push_key")["key"]
    with PushService() as push:
        for name in ("slow", "410", "500", "bare"):
            tab.call("subscribe", **push.subscription(name))
        phone.call(
            "subscribe", **push.subscription("full"), details=True, titles={"waiting": "Claude vous attend"}
        )
        tab.call("subscribe", **push.subscription("broken") | {"p256dh": "AAAA"})
        with pytest.raises(RefusedError, match="https"):
            tab.call("subscribe", **push.subscription("") | {"endpoint": "file:///etc"})
        for name, cause in (
            ("410", "has expired"),
            ("410", "not subscribed"),
            ("500", "HTTP 500"),
            ("broken", "keys"),
        ):
            with pytest.raises(RefusedError, match=cause):
                tab.call("test_notification", endpoint=f"{push.url}/{name}")

        service.signal(signal.SIGKILL)
        tab = service.start().tab()
        assert tab.call("subscribe", **push.subscription("410")) == {"expired": True}
        prompt = tab.send(tab.watch(run), script(bash("touch café")))
        (bare,), (full,) = (until(lambda name=name: push.messages(name)) for name in ("bare", "full"))
        assert (bare["title"], bare["body"], bare["request"]) == (
            "Claude is waiting for you",
            "",
            tab.request(run)["id"],
        )
        assert not any(word in json.dumps(bare) for word in ("project", "touch"))
        assert (full["title"], full["body"]) == ("Claude vous attend", "project · Bash: touch café")
        token = push.headers["Authorization"].removeprefix("vapid t=").removesuffix(f",k={key}")
        signer = ec.EllipticCurvePublicKey.from_encoded_point(
            ec.SECP256R1(), base64.urlsafe_b64decode(f"{key}=")
        )
        assert jwt.decode(token, signer, ["ES256"], audience=push.url)["sub"]

        tab.call("revoke_device", device=phone.welcome["device"])
        tab.answer(run)
        tab.finish(run, prompt)
        until(lambda: len(push.messages("bare")) == len(push.messages("slow")) == 2)
        assert (len(push.messages("full")), len(push.messages("410"))) == (1, 1)
