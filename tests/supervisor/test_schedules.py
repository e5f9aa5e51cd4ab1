"""Schedules, through the real service and the `etabli` command."""

import contextlib
import json
import shutil
import signal
import stat
import time
import uuid

import pytest

from etabli.protocol.limits import LISTED_CHARS
from etabli.protocol.private.queueing import ACCEPTED_KEPT
from tests.support.git import git, repository
from tests.support.images import png
from tests.support.scripts import ALLOW_BASH, bash, script, tool
from tests.support.tab import RefusedError, texts
from tests.support.waiting import until

YEARLY = "0 3 29 2 *"


def results(tab, id):
    return [each["result"] for each in tab.call("show_schedule", schedule=id)["firings"]]


def once(tab, id, *wanted):
    until(lambda: results(tab, id) == list(wanted), lambda: tab.call("show_schedule", schedule=id))
    return tab.call("show_schedule", schedule=id)


@contextlib.contextmanager
def edited(file):
    yield (content := json.loads(file.read_text()))
    file.write_text(json.dumps(content))


def notified(tab):
    tab.call("ping")
    return [each["text"] for each in tab.events if each.get("occasion") == "schedule"]


def test_a_schedule_and_a_message_for_later_follow_their_run(service, tab, run):
    tab.call("look")
    tab.call("watch_schedules")
    for arguments, cause in [
        (("61 * * * *", "x", "--run", run), "“61 * * * *” has an impossible minute"),
        ((YEARLY, "x", "--run", run, "--tz", "Mars/Olympus"), "no time zone is named “Mars/Olympus”"),
        ((YEARLY, "x", "--dir", "gone"), "gone does not exist"),
        ((YEARLY, "x", "--dir", "project", "--new-worktree"), "not a git repository"),
        ((YEARLY, "x", "--dir", ".", "--sandbox"), "holds your home"),
        ((YEARLY, "x", "--dir", "project", "--sandbox", "--mode", "auto"), "in Auto mode"),
        ((YEARLY, "x", "--run", run, "--mode", "plan"), "go with --dir"),
    ]:
        assert cause in service.refused("schedule", "add", *arguments)
    assert "is in the past" in service.refused("send", run, "x", "--at", "2020-01-01T10:00Z")
    assert "'soon' is neither" in service.refused("send", run, "x", "--at", "soon")

    (service.home / "notes.txt").write_text("walnut")
    (service.home / "plan.png").write_bytes(png(4, 4))
    long = "plus tard, " + "é" * LISTED_CHARS
    later = service.run("send", run, long, "--at", "+2h", "--file", "notes.txt", "--image", "plan.png")
    (listed,) = tab.call("list_schedules")
    start, file = listed["text"].split("\n")
    assert (listed["is_abridged"], start, file[-9:]) == (True, long[:LISTED_CHARS], "notes.txt")
    assert [each for event in tab.events for each in event.get("schedules", ())] == [listed]
    asks = script(bash("git tag nightly"))
    id = service.run("schedule", "add", YEARLY, asks, "--run", run, "--tz", "Asia/Calcutta")
    assert service.run("schedule", "fire", id) == run
    once(tab, id, "waiting")
    assert "was waiting for an answer" in service.attempt("schedule", "fire", id).stderr
    tab.answer(run, "deny")
    fired = once(tab, id, "done", "skipped")["firings"][0]
    assert fired["cost"] > 0
    assert [each["id"] for each in tab.state(run)["thread"] if each["kind"] == "prompt"] == [fired["prompt"]]

    # A rewind gives a new run, which is put to sleep, and the supervisor is killed.
    successor = tab.call("rewind", run=run, prompt=fired["prompt"])["run"]
    tab.call("sleep", run=successor)
    assert [each for event in tab.events for each in event.get("schedules", ())][-1]["id"] == id
    service.signal(signal.SIGKILL)
    tab = service.start().tab()
    tab.call("look")
    service.run("schedule", "set", later, "--at", "+0.5s")
    assert once(tab, later, "done")["run"] == successor
    (prompt,) = [each for each in tab.call("show", run=successor)["thread"] if each["kind"] == "prompt"]
    assert prompt["text"].startswith(f"{long}\n\nAttached file: ")
    assert len(prompt["images"]) == 1
    with pytest.raises(RefusedError, match="already left"):
        tab.call("remove_schedule", schedule=later, unsent=True)

    tab.call("stop", run=successor)
    tab.call(
        "edit_schedule", schedule=id, text=script(tool("CronCreate", cron="7 4 * * *", prompt="tidy up"))
    )
    assert "has ended" in service.refused("schedule", "fire", id)
    assert notified(tab) == [f"The run {successor} has ended."]
    assert f"has ended. To go on: etabli schedule resume {id}" in service.run("schedule", "ls")
    service.run("schedule", "resume", id)
    tab.call("fire_schedule", schedule=id)
    once(tab, id, "done", "skipped", "refused", "done")
    tab.row(successor, timers=1)
    listed = service.json("schedule", "ls")
    assert [(each["kind"], each["cron"], each["paused"]) for each in listed] == [
        ("later", None, False),
        ("cron", YEARLY, False),
        ("agent", "7 4 * * *", False),
    ]
    assert listed[1]["next"] > time.time()
    assert "At 03:00 on February 29 (Asia/Calcutta)" in service.run("schedule", "show", id)
    service.run("schedule", "rm", id)
    assert f"There is no schedule {id}." in service.refused("schedule", "rm", id)


def test_a_message_whose_id_its_run_may_have_forgotten_is_not_sent_again(instance):
    tab = instance.start().tab()
    runs = {count: tab.open(instance.project) for count in (ACCEPTED_KEPT - 1, ACCEPTED_KEPT)}
    ids = [tab.call("add_schedule", text="go", cron=YEARLY, run=run)["id"] for run in runs.values()]
    for run in runs.values():
        tab.call("sleep", run=run)
    instance.signal(signal.SIGKILL)
    # As a supervisor leaves them that dies once it has written down each firing.
    for id, (count, run) in zip(ids, runs.items(), strict=True):
        with edited(instance.state / "runs" / run / "record.json") as record:
            record["accepted"] = [str(uuid.uuid4()) for _ in range(count)]
        with edited(instance.state / "schedules" / f"{id}.json") as entry:
            entry["progress"] = {"prompt": (prompt := str(uuid.uuid4())), "work": run}
            firing = {"at": 1, "fired_at": time.time(), "run": run, "prompt": prompt, "result": "sending"}
            entry["schedule"]["firings"] = [firing]
    tab = instance.start().tab()
    once(tab, ids[0], "done")
    assert once(tab, ids[1], "missed")["firings"][0]["problem"]["code"] == "not_delivered"
    assert [texts(tab.call("show", run=run), "prompt") for run in runs.values()] == [["go"], []]


def test_a_schedule_keeps_each_choice_until_it_is_taken_back(service):
    project = repository(service, {"a": "one"})
    flags = ("--dir", project, "--terminal", "--new-worktree", "--base", "HEAD")
    id = service.run("schedule", "add", YEARLY, "nightly", *flags)
    service.run("schedule", "set", id, "--mode", "plan", "--no-terminal")
    assert "opens with --mode plan --new-worktree --base HEAD\n" in service.run("schedule", "show", id)
    service.run("schedule", "set", id, "--no-new-worktree")
    assert "opens with --mode plan\n" in service.run("schedule", "show", id)
    service.run("schedule", "set", id, "--no-mode", "--model", "haiku", "--effort", "low")
    assert "opens with --model haiku --effort low\n" in service.run("schedule", "show", id)
    assert "not both" in service.refused("schedule", "set", id, "--model", "opus", "--no-model")
    service.run("schedule", "set", id, "--no-model", "--no-effort", "--mode", "plan")
    assert "opens with --mode plan\n" in service.run("schedule", "show", id)


def test_a_schedule_starts_runs_within_its_consent_and_its_cap(service, tab):
    tab.call("look")
    project = repository(
        service, {".etabli.toml": 'setup = "true"\n', ".claude/settings.json": json.dumps(ALLOW_BASH)}
    )
    adding = ("schedule", "add", YEARLY, "nightly", "--dir", project, "--new-worktree", "--env", "KEY=hush")
    assert "pass --trust" in service.refused(*adding)
    assert "“nope” is no branch" in service.refused(*adding, "--trust", "--base", "nope")
    id = service.run(*adding, "--trust")
    assert "hush" not in service.run("schedule", "ls", "--json")
    assert "Each run opens with --new-worktree --env KEY\n" in service.run("schedule", "show", id)
    assert stat.S_IMODE((service.state / "schedules" / f"{id}.json").stat().st_mode) == 0o600

    tab.call("fire_schedule", schedule=id)
    first = once(tab, id, "done")
    state = tab.call("show", run=first["firings"][0]["run"])
    assert (texts(state, "prompt"), state["run"]["variables"]) == (["nightly"], ["KEY"])
    assert state["run"]["worktree"]
    assert not (service.state / "agreed").exists(), "nobody was shown what --trust agreed to"

    repository_file = project / ".etabli.toml"
    repository_file.write_text('setup = "touch gained"\n')
    git(service, "commit", "-qam", "Gain a command")
    paused = tab.call("fire_schedule", schedule=id)
    assert (paused["paused"], paused["problem"]["code"]) == (True, "untrusted")
    assert notified(tab) == [f"The folder {project} needs a new consent."]
    assert "touch gained" in service.refused("schedule", "resume", id)
    service.run("schedule", "resume", id, "--trust")

    # The page sends a folder as it was typed, and never has the values of the variables.
    opening = first["opening"] | {"folder": "~/project", "trust": False}
    text, budget = script(*[bash("true")] * 4, {"text": "All tidy"}), first["spent"] * 2
    tab.call("edit_schedule", schedule=id, text=text, budget=budget, opening=opening, cron="* * * * * *")
    until(
        lambda: "its cap" in notified(tab)[-1] and "over_budget" in results(tab, id), "the pause at its cap"
    )
    capped = tab.call("show_schedule", schedule=id)
    (cut,) = [each for each in capped["firings"] if each["result"] == "over_budget"]
    assert (capped["paused"], capped["problem"]["code"]) == (True, "schedule_spent")
    assert "has reached its cap" in service.refused("schedule", "resume", id)
    assert "hush" in (service.state / "schedules" / f"{id}.json").read_text()
    service.run("schedule", "set", id, "--budget", "none", "--cron", YEARLY, "--effort", "low")
    assert "with --new-worktree --effort low --env KEY\n" in service.run("schedule", "show", id)
    assert "hush" in (service.state / "schedules" / f"{id}.json").read_text()
    until(lambda: results(tab, id).count("done") == 2, "the end of the turn that was cut")
    assert not tab.call("show_schedule", schedule=id)["paused"]
    assert tab.row(cut["run"], outcome="done")["budget"] is None

    # A new worktree does not inherit the consent that is remembered for its checkout.
    powers = [each["id"] for each in tab.call("describe_folder", folder=str(project))["powers"]]
    tab.call(
        "add_schedule",
        text="x",
        cron=YEARLY,
        opening={"folder": "~/project", "trust": True, "agreed": powers},
    )
    assert "Bash" in service.refused(*adding)

    key = str(uuid.uuid4())
    folder = service.folder("soon-gone")
    adding = {"text": "keep me", "at": time.time() + 3600, "opening": {"folder": str(folder)}, "key": key}
    added = tab.call("add_schedule", **adding)
    assert added == tab.call("add_schedule", **adding)
    shutil.rmtree(folder)
    kept = tab.call("fire_schedule", schedule=added["id"])
    assert (kept["text"], kept["paused"], kept["problem"]["code"]) == ("keep me", True, "folder_missing")
