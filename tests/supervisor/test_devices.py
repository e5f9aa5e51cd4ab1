"""Pairing a device, renaming it and revoking it."""

import hashlib
import json
import re
import signal

import pytest
import trio

from etabli.protocol.commands import Hello
from etabli.protocol.refusals import Refusal
from etabli.supervisor.access.authenticator import Authenticator
from etabli.supervisor.access.devices import Devices
from etabli.supervisor.setup.errors import SetupError
from tests.support.scripts import script, write
from tests.support.tab import RefusedError
from tests.support.waiting import until


def pair(service, tab):
    return service.tab(secret="", pair=tab.call("start_pairing")["code"], device="Phone")


def test_a_device_pairs_once_outlives_a_restart_and_is_put_out_when_revoked(service, tab, run):
    printed = service.run("pair")
    code = re.search(rf"{service.url}/#pair=(\S+)", printed)[1]
    assert "█" in printed
    welcome = service.tab(secret="", pair=code.lower(), device="Phone\x1b").welcome
    assert service.tab(secret="", pair=code).welcome["error"]["code"] == "bad_code"
    credential, file = welcome["credential"], service.state / "devices.json"
    stored = json.loads(file.read_text())
    assert (stored["version"], file.stat().st_mode & 0o077) == (1, 0)
    assert stored["devices"][0]["sha256"] == hashlib.sha256(credential.encode()).hexdigest()
    assert not any(secret in file.read_text() + service.log.read_text() for secret in (credential, code))

    service.signal(signal.SIGKILL)
    tab = service.start().tab()
    phones = [service.tab(secret=credential, device="Somebody else") for _ in range(2)]
    prompt = tab.send(tab.watch(run), script(write(service.project / "a")))
    phones[0].answer(phones[0].watch(run))
    assert [each["device"] for each in tab.finish(run, prompt)["decisions"]] == ["Phone"]
    assert [(each["name"], each["connected"]) for each in service.json("devices")] == [("Phone", True)]

    pending = phones[0].call("start_pairing")["code"]
    service.run("revoke", welcome["device"])
    until(lambda: all(phone.closed for phone in phones))
    assert service.tab(secret=credential).welcome["error"]["code"] == "bad_token"
    assert service.tab(secret="", pair=pending).welcome["error"]["code"] == "bad_code"
    assert (tab.call("list_devices"), tab.closed) == ([], False)
    assert "no device" in service.refused("revoke", welcome["device"])


def test_voiding_a_code_spares_a_later_one(service, tab):
    voided = tab.call("start_pairing")["code"]
    tab.call("cancel_pairing", code=voided)
    assert service.tab(secret="", pair=voided).welcome["error"]["code"] == "bad_code"
    later = tab.call("start_pairing")["code"]
    tab.call("cancel_pairing", code=voided)
    assert service.tab(secret="", pair=later).welcome["credential"]


def test_a_new_name_holds_at_once_and_for_good(service, tab, run):
    phone = pair(service, tab)
    device, name = phone.welcome["device"], "Zoé 👩\u200d💻"
    tab.call("rename_device", device=device, name=f" {name}\x1b\n")
    for fields, cause in (({"name": " \t"}, "cannot be empty"), ({"device": "other"}, "no device")):
        with pytest.raises(RefusedError, match=cause):
            tab.call("rename_device", **{"device": device, "name": "a"} | fields)
    prompt = tab.send(run, script(write(service.project / "a")))
    phone.answer(phone.watch(run))
    assert [each["device"] for each in tab.finish(run, prompt)["decisions"]] == [name]
    service.signal(signal.SIGKILL)
    assert [each["name"] for each in service.start().json("devices")] == [name]


def test_a_revoked_device_is_told_at_once_or_when_it_comes_back(service, tab):
    phone = pair(service, tab)
    tab.call("revoke_device", device=phone.welcome["device"])
    until(lambda: phone.closed)
    assert (phone.events[-1]["error"]["code"], phone.close_code) == ("revoked", 1008)
    service.signal(signal.SIGKILL)
    service.start()
    errors = [service.tab(secret=each).welcome["error"] for each in (phone.welcome["credential"], "other")]
    assert [(each["code"], each["subject"]) for each in errors] == [
        ("bad_token", "revoked"),
        ("bad_token", ""),
    ]
    assert phone.welcome["credential"] not in (service.state / "devices.json").read_text()


@pytest.fixture
def authenticator(tmp_path):
    return Authenticator("secret", Devices(tmp_path))


async def refusal(authenticator, **hello):
    with pytest.raises(Refusal) as raised:
        await authenticator.admit(Hello(**hello))
    return raised.value.problem.code


async def test_a_code_lasts_five_minutes_and_only_the_last_one_counts(autojump_clock, authenticator):
    assert await refusal(authenticator, pair="") == "bad_code"
    replaced, code = authenticator.new_code(), authenticator.new_code()
    await trio.sleep(299)
    assert await refusal(authenticator, pair=replaced) == "bad_code"
    assert (await authenticator.admit(Hello(pair=code))).credential
    code = authenticator.new_code()
    await trio.sleep(301)
    assert await refusal(authenticator, pair=code) == "bad_code"


async def test_failed_attempts_are_limited_without_locking_the_owner_out(autojump_clock, authenticator):
    code = authenticator.new_code()
    for _ in range(10):
        assert (await refusal(authenticator, pair="wrong"), await refusal(authenticator, token="wrong")) == (
            "bad_code",
            "bad_token",
        )
    assert await refusal(authenticator, pair=code) == "too_many_attempts"
    await authenticator.admit(Hello("secret"))
    assert trio.current_time() == 0
    assert (await refusal(authenticator, token="wrong"), trio.current_time()) == ("bad_token", 3)
    await trio.sleep(58)
    assert (await authenticator.admit(Hello(pair=code))).credential


@pytest.mark.parametrize(("content", "cause"), [("{", "cannot be read"), ('{"version": 2}', "later Établi")])
def test_a_file_of_devices_that_is_not_understood_is_left_alone(tmp_path, content, cause):
    (tmp_path / "devices.json").write_text(content)
    with pytest.raises(SetupError, match=f"{cause}.*unpairs every device"):
        Devices(tmp_path)
    assert (tmp_path / "devices.json").read_text() == content
