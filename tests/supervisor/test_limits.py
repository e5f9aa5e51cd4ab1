"""A run's spending cap, its requests' deadline and its usage limits, with the real CLI."""

import json

import pytest

from etabli.ops.scripted.environment import as_subscriber
from etabli.ops.scripted.script import Step, follow_script
from etabli.protocol.limits import LIMIT_TRIES, NEVER
from etabli.protocol.private.run_limits import AFTER_LIMIT_TEXT
from tests.supervisor.notify_command import NOTIFYING, notifications
from tests.support.scripts import ALLOW_BASH, ENDLESS, agent, bash, hook, script, tool
from tests.support.tab import RefusedError, texts
from tests.support.waiting import until

CONTINUE = "Continue where you left off."


def costly(step):
    """A step of some two dollars, which dwarfs what the others cost."""
    return step | {"usage": {"output_tokens": 100_000}}


def told(instance, count):
    return [each["occasion"] for each in notifications(instance, count)]


def test_a_cap_stops_a_turn_holds_the_queue_through_a_reboot_and_goes_on_once_when_raised(instance):
    instance.settings(ALLOW_BASH)
    tab = instance.start(*NOTIFYING).tab()
    run = tab.watch(instance.run("open", instance.project, "--budget", "3"))
    steps = script(*(costly(bash(f"touch {name}")) for name in "abc"))
    assert "spending cap ($4." in instance.refused("send", run, steps, "--wait")
    assert sorted(each.name for each in instance.project.iterdir()) == ["a", "b"]
    row, asked = tab.row(run, outcome="over_budget", unread=True), len(instance.requests)
    tab.wait(run, lambda state: [each for each in state["thread"] if each.get("subject") == "spending_cap"])
    assert told(instance, 1) == ["over_budget"]

    assert "The message is held" in instance.attempt("send", run, "first").stderr
    assert "spending cap" in instance.refused("wait", run)
    for command in ("resume_queue", "continue", "move"):
        with pytest.raises(RefusedError, match="spending cap"):
            tab.call(command, run=run)
    instance.power_cut()
    tab = instance.start().tab()
    assert "The message is held" in instance.refused("send", run, "second", "--wait")
    assert "spent of $3.50" in instance.attempt("set", run, "--budget", "3.5").stderr
    tab.row(run, outcome="over_budget", asleep=True, queued=2, spent=row["spent"], budget=3.5)
    assert len(instance.requests) == asked

    for raising in [tab.post("set_limits", run=run, budget=budget) for budget in (50, 60)]:
        tab.reply(raising)
    assert instance.attempt("wait", run).returncode == 0
    state = tab.state(tab.watch(run))
    assert texts(state, "prompt")[1:] == [CONTINUE, "first", "second"]
    assert row["spent"] < state["run"]["spent"] < row["spent"] + 1

    # Neither a waking, a rewind nor a resume counts anything twice, or forgets it.
    spent, last = (
        state["run"]["spent"],
        [each["id"] for each in state["thread"] if each["kind"] == "prompt"][-1],
    )
    instance.run("set", run, "--request-timeout", "never", "--continue-after-limit")
    run = tab.watch(tab.call("rewind", run=run, prompt=last)["run"])
    session = tab.turn(run, "third")["run"]["session"]
    tab.call("stop", run=run)
    run = tab.open(instance.project, resume=session)
    now = tab.turn(run, "fourth")["run"]
    assert (now["budget"], now["request_timeout"], now["continue_after_limit"]) == (60, "never", True)
    assert spent < now["spent"] < spent + 0.3

    tab.call("set_limits", run=run, budget=1)
    tab.row(run, outcome="over_budget")
    instance.run("set", run, "--budget", "none", "--request-timeout", "default", "--no-continue-after-limit")
    tab.row(run, outcome="done", budget=None, request_timeout=None, continue_after_limit=False)
    instance.run("set", run, "--default-after-limit")
    tab.row(run, continue_after_limit=None)


def test_neither_a_subagent_nor_a_stop_hook_spends_past_the_cap(instance):
    instance.settings(ALLOW_BASH | {"hooks": hook("Stop", "test ! -e loop || { echo Again >&2; exit 2; }")})
    tab = instance.start(*NOTIFYING).tab()
    run = tab.open(instance.project, budget=1)
    tab.send(
        run,
        script(
            tool("CronCreate", cron="0 0 1 6 *", prompt="Look"),
            agent(costly(bash("touch a")), bash("touch b")),
        ),
    )
    # It is put to sleep: at the cap, its timer could do nothing but keep it awake.
    assert tab.row(run, outcome="over_budget", asleep=True, cut_at_cap=True)["spent"] > 2
    assert [each.name for each in instance.project.glob("?")] == ["a"]
    assert told(instance, 1) == ["over_budget"]

    (instance.project / "loop").touch()
    instance.model.author = lambda _: Step(text="Done.", sleep=0.5, usage={"output_tokens": 100_000})
    run = tab.open(instance.project, budget=1, model="mystery-1")
    tab.send(run, "hello")
    assert 1 < tab.row(run, outcome="over_budget", cut_at_cap=True, unpriced=["mystery-1"])["spent"] < 4
    assert "by a guess at the price of mystery-1" in instance.run("show", run)


@pytest.mark.parametrize("budget", [None, 50])
def test_a_prompt_that_is_interrupted_at_once_is_still_stored(service, tab, budget):
    run, sent = tab.open(service.project, budget=budget), []
    for _ in range(12):
        sent.append(tab.send(run, script(ENDLESS)))
        tab.call("interrupt", run=run)
        tab.finish(run, sent[-1])
    session = tab.call("stop", run=run)["session"]
    thread = tab.call("replay", session=session)["thread"]
    assert [each["id"] for each in thread if each["kind"] == "prompt"] == sent


def test_bad_amounts_and_what_a_terminal_cannot_do_get_a_sentence(service, tab, run):
    for flag, value in [("--budget", "0"), ("--budget", "nan"), ("--request-timeout", "soon")]:
        assert "above 0, " in service.refused("set", run, flag, value)
    for fields, cause in [
        ({"budget": -1}, "above 0"),
        ({"request_timeout": 0}, "above 0"),
        ({"terminal": True, "budget": 1}, "terminal run cannot have a spending cap"),
        ({"terminal": True, "continue_after_limit": True}, "terminal run cannot go on"),
    ]:
        with pytest.raises(RefusedError, match=cause):
            tab.open(service.project, **fields)
    with pytest.raises(RefusedError, match="above 0"):
        tab.call("set_limits", run=run, budget=0)


def test_a_request_with_no_deadline_outlasts_a_reload_and_is_named_to_the_run_that_it_holds_up(instance):
    tab = instance.start("--max-sessions", 1, "--request-timeout", 0.01, *NOTIFYING).tab()
    run = tab.watch(
        instance.run("run", instance.project, script(bash("touch a")), "--request-timeout", "never")
    )
    assert tab.request(run)["expires_at"] == NEVER
    told(instance, 1)
    behind = instance.attempt("run", instance.project, "hello")
    assert f"wait for your answer: {run}." in behind.stderr
    assert told(instance, 2) == ["waiting", "blocking"]
    instance.run("reload")
    assert f"wait for your answer: {run}." in instance.run("show", behind.stdout.strip())

    instance.run("set", run, "--request-timeout", "default")
    assert instance.attempt("wait", behind.stdout.strip()).returncode == 0
    instance.tab().row(run, outcome="expired")
    assert not (instance.project / "a").exists()
    assert told(instance, 3).count("blocking") == 1


def waiting_schedules(tab):
    return [each for each in tab.call("list_schedules") if each["next"]]


def test_after_a_limit_a_run_goes_on_once_whatever_died_meanwhile_unless_it_is_called_off(instance):
    instance.env = as_subscriber(instance.env)
    tab = instance.start().tab()
    run = tab.open(instance.project)
    assert "usage limit, which resets at" in instance.refused("send", run, script({"limit": 3600}), "--wait")
    assert tab.row(run, outcome="limited")["continues_at"] is None

    def remove():
        tab.call("remove_schedule", schedule=waiting_schedules(tab)[0]["id"])

    # The setting reaches a run that is awake. Each of these then calls it off.
    tab.call("write_settings", continue_after_limit=True)
    for call_off in (
        lambda: tab.send(run, "hello"),
        lambda: tab.call("continue", run=run),
        remove,
        lambda: (tab.call("stop", run=run), tab.call("wake", run=run)),
        lambda: (tab.call("sleep", run=run), tab.call("archive", run=run), tab.call("unarchive", run=run)),
    ):
        now = tab.turn(run, script({"limit": 3600}))["run"]
        assert now["continues_at"] == pytest.approx(now["resets_at"], abs=5)
        assert [each["next"] for each in until(lambda: waiting_schedules(tab))] == [now["continues_at"]]
        call_off()
        until(lambda: not waiting_schedules(tab))
        tab.wait(run, lambda state: not state["run"]["continues_at"] and state["run"]["state"] != "working")

    # The limit comes while the supervisor is frozen, so it dies before it can schedule anything.
    tab.turn(run, "hello")
    gate = instance.home / "gate"
    instance.model.author = lambda turn: until(gate.exists) and follow_script(turn)
    tab.send(run, script({"limit": 2}))
    tab.send(run, "held")
    instance.freeze()
    gate.touch()
    record = instance.state / "runs" / run / "record.json"
    until(lambda: json.loads(record.read_text())["summary"]["run"]["continues_at"])
    instance.until_stored(tab.states[run])
    instance.power_cut()
    tab = instance.start().tab()
    assert instance.attempt("wait", run).returncode == 0
    prompts = texts(tab.state(tab.watch(run)), "prompt")
    assert (prompts[-2:], prompts.count(AFTER_LIMIT_TEXT)) == ([AFTER_LIMIT_TEXT, "held"], 1)


def test_a_try_that_is_refused_says_why_and_can_be_resumed(instance):
    instance.env = as_subscriber(instance.env)
    tab = instance.start("--continue-after-limit").tab()
    run = tab.open(instance.project)
    tab.turn(run, script({"limit": 3600}))
    (schedule,) = until(lambda: waiting_schedules(tab))
    away = instance.project.rename(instance.home / "away")
    assert tab.call("fire_schedule", schedule=schedule["id"])["problem"]["code"] == "folder_missing"
    tab.row(run, outcome="limited", continues_at=None)
    away.rename(instance.project)
    tab.call("resume_schedule", schedule=schedule["id"])
    tab.call("fire_schedule", schedule=schedule["id"])
    tab.row(run, outcome="done", limit_tries=1)


def test_a_run_gives_up_after_five_tries_and_says_so(instance):
    instance.env = as_subscriber(instance.env)
    instance.model.author = lambda _: Step(limit=-5)
    tab = instance.start(*NOTIFYING).tab()
    run = tab.open(instance.project)
    tab.turn(run, "hello")
    told(instance, 1)
    tab.call("set_limits", run=run, continue_after_limit=True)
    pauses = []
    for tries in range(LIMIT_TRIES):
        row = tab.row(run, outcome="limited", limit_tries=tries)
        (schedule,) = until(lambda: waiting_schedules(tab))
        pauses.append(round(schedule["next"] - row["active_at"]))
        tab.call("fire_schedule", schedule=schedule["id"])
    tab.row(run, outcome="limited", limit_tries=LIMIT_TRIES, continues_at=None)
    assert pauses == [60, 600, 1800, 5400, 10800]
    assert "gave up after 5 tries" in instance.refused("wait", run)
    assert (told(instance, 2), waiting_schedules(tab)) == (["limited", "gave_up"], [])
