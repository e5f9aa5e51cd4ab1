"""A hub and a machine behind a real sshd: one listing, held messages, notifications, previews, places."""

import json
import signal
import socket
import uuid
from urllib.parse import urlsplit

import pytest

from tests.support.git import git, repository
from tests.support.previews import MIRROR, fetch, sign_in
from tests.support.scripts import bash, script
from tests.support.shells import ShellScreen
from tests.support.tab import RefusedError, texts
from tests.support.waiting import PATIENCE, until


def listening(service):
    tab = service.tab(device="Laptop")
    tab.call("watch_listing", everywhere=True)
    tab.call("look")
    return tab


def notified(tab):
    return [(each["occasion"], each["run"]) for each in tab.events if each["type"] == "notification"]


def listed(tab, which, **fields):
    return {each["run"]: each["machine"] for each in tab.call("list_runs", which=which, **fields)}


def test_a_cut_and_a_restart_of_the_hub_lose_no_row_no_message_and_no_notification(service, machine):
    there = machine.instance.start().tab()
    machine.join(service)
    tab, project = listening(service), machine.instance.project
    ours, run, archived = tab.open(service.project), there.open(project), there.open(project)
    there.call("archive", run=archived)
    until(lambda: listed(tab, "all") == {ours: None, run: "desk"})
    assert listed(tab, "live") == listed(tab, "all", here=True) == {ours: None}
    # The hub leaves a slow machine out of its answer, so the test asks until it is in.
    until(lambda: listed(tab, "archived") == {archived: "desk"})
    assert [tab.call("locate_run", run=each)["machine"] for each in (ours, run, archived)] == [
        None,
        "desk",
        "desk",
    ]
    machine.row(service, awake=1)

    there.send(run, script(bash("touch a"), bash("touch b")))
    first = there.request(run)["id"]
    until(lambda: notified(tab) == [("waiting", run)])
    machine.cut()
    machine.row(service, state="unreachable")
    there.answer(run)
    second = there.wait(run, lambda state: state["requests"] and state["requests"][0]["id"] != first)
    second, to_run = second["requests"][0]["id"], {"machine": "desk", "run": run}
    until(lambda: second in (machine.instance.state / "notifications").read_text())
    tab.call("hold_answer", **to_run, request=first, decision="deny", message="Plutôt pas")
    tab.call("hold_message", machine="desk", run=archived, text="Too late")
    for id in [tab.post("hold_message", **to_run, text=text) for text in ("One", "Two")]:
        tab.reply(id)

    service.signal(signal.SIGHUP)
    tab = listening(service.start())
    assert tab.row(run, machine="desk")["asking"] == [first], "as it was last known"
    assert [each["state"] for each in tab.call("list_held")] == ["waiting"] * 4
    machine.mend()
    tab.call("reconnect_machine", name="desk")
    until(lambda: notified(tab))
    assert [(each["request"], each["folder"]) for each in tab.events[1:]] == [(second, "desk:project")]

    # The person now has the run on screen, so the end of its turns is no news.
    tab.call("watch_held")
    tab.call("look", run=run)
    tab.call("hold_answer", **to_run, request=second, decision="allow")
    state = there.wait(run, lambda state: "Two" in texts(state, "prompt") and not state["turn"])
    assert texts(state, "prompt")[1:] == ["One", "Two"]
    assert [each["device"] for each in state["decisions"]] == ["", "Laptop"]
    left = until(lambda: len(held := tab.events[-1].get("held", ())) == 2 and held)
    assert [(each["text"], each["state"]) for each in left] == [
        ("Plutôt pas", "too_late"),
        ("Too late", "refused"),
    ]
    other = there.open(project)
    there.turn(other, "Hello")
    until(lambda: ("finished", other) in notified(tab))
    assert notified(tab) == [("waiting", run), ("finished", other)]

    schedule = there.call("add_schedule", run=other, text="Again", cron="0 3 1 1 *")["id"]
    there.call("stop", run=other)
    there.call("fire_schedule", schedule=schedule)
    machine.row(service, stuck_schedules=1)
    until(
        lambda: f"schedules?schedule={schedule}&machine=desk" in [each.get("address") for each in tab.events]
    )

    # A run is named after its first message, so the same one on both machines makes one id of two runs.
    first_message = {"text": "Hello", "prompt": str(uuid.uuid4())}
    twin = there.call("start", folder=str(project), **first_message)["run"]
    tab.row(twin, machine="desk")
    tab.call("start", folder=str(service.project), **first_message)
    assert machine.row(service, state="unreachable")["problem"]["code"] == "foreign_run"
    tab.row(twin, machine=None)
    with pytest.raises(RefusedError, match=f"lists the run {twin}"):
        tab.call("reconnect_machine", name="desk")
    there.call("archive", run=twin)
    tab.call("reconnect_machine", name="desk")

    tab.call("remove_machine", name="desk")
    for each in left:
        tab.call("dismiss_held", held=each["id"])
    assert ({*tab.listing}, tab.call("list_held")) == ({ours, twin}, [])
    until(lambda: not [*service.state.glob("machine-runs/*")])


def test_a_phone_finds_the_machine_with_room_and_previews_its_server(service, tab, machine):
    far = machine.instance.start("--max-sessions", 9)
    machine.join(service)
    folder = str(repository(service, {"web/page": "one\n"}) / "web")
    assert [each["machine"] for each in tab.call("find_places", folder=folder)] == [None]
    git(far, "clone", "-q", service.project, far.project)
    credential = service.tab(secret="", pair=tab.call("start_pairing")["code"], device="Phone").welcome
    phone = machine.tab(service, secret=credential["credential"])
    run = phone.open(far.project)
    places = until(lambda: len(found := tab.call("find_places", folder=folder)) == 2 and found)
    assert places[0] == {"machine": "desk", "folder": f"{far.project}/web", "free": 8, "resting": 1}
    assert [each["folder"] for each in places[1:]] == [folder]
    until(lambda: tab.call("find_places", folder="~/project/web", machine="desk") == places)
    (far.state / "config.toml").write_text('[agents.mine]\ncommand = ["/bin/false"]\n')
    assert [each["name"] for each in phone.call("list_agents") if each["available"]] == ["claude", "mine"]
    until(lambda: tab.call("find_places", folder=folder, agents=["claude", "mine"]) == places[:1])
    assert tab.call("find_places", folder=folder, agents=["mine", "nobody-s"]) == []

    screen = ShellScreen.open(phone, run, command=f"printf %600000s; {MIRROR} 127.0.0.1 0")
    port = int(screen.shows(r"listening on (\d+)")[1])
    # Through the hub a shell is read in small pieces, since other runs' tokens wait behind each on the link.
    through_hub, direct = (
        each.call("read_shell", shell=screen.id, offset=0)["end"] for each in (phone, far.tab())
    )
    assert through_hub < 256 * 1024 < direct
    for refused in (far.port, service.port):
        with pytest.raises(RefusedError, match=f"nothing of this run listens on port {refused}"):
            phone.call("open_preview", run=run, port=refused)
    address = phone.call("open_preview", run=run, port=port)
    assert tab.call("check_ticket", ticket=address["ticket"]) == {"unused": True}, "the hub's own"
    origin, cookie, body = address["origin"], sign_in(address["url"]), "é" * 500_000
    seen = json.loads(fetch(f"{origin}/form", body.encode(), cookie=cookie, origin=origin).text)
    assert (seen["body"] == body, seen["headers"].get("cookie")) == (True, None)
    assert fetch(f"{origin}/").status == 401

    with socket.create_connection(("127.0.0.1", urlsplit(origin).port), PATIENCE) as upgraded:
        lines = f"GET / HTTP/1.1\nHost: x\nConnection: Upgrade\nUpgrade: websocket\nCookie: {cookie}\n\n"
        upgraded.sendall(lines.replace("\n", "\r\n").encode())
        stream = upgraded.makefile("rb")
        assert b"first\n" in iter(stream)
        upgraded.sendall(b"again\n")
        assert next(stream) == b"again\n"
        machine.cut()
        assert stream.read() == b""
    machine.row(service, state="unreachable")
    assert "out of reach" in fetch(f"{origin}/", cookie=cookie).text
    assert [each["machine"] for each in tab.call("find_places", folder=folder)] == [None]
    machine.mend()
    tab.call("reconnect_machine", name="desk")
    assert fetch(f"{origin}/", cookie=cookie).status == 200
    far.tab().call("close_shell", shell=far.tab().call("list_shells")[0]["shell"])
    assert "Nothing of this run listens" in fetch(f"{origin}/", cookie=cookie).text
    far.tab().call("archive", run=run)
    until(lambda: fetch(f"{origin}/", cookie=cookie).status == 401)
    assert "Traceback" not in service.log.read_text()
