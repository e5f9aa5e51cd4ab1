"""The cap counts awake runs. A message makes room, or waits for it in order."""

import signal

from tests.support.scripts import ALLOW_BASH, ENDLESS, bash, gate, script
from tests.support.tab import texts
from tests.support.waiting import until


def start(tab, service, text):
    return tab.call("start", folder=str(service.project), text=text)["run"]


def test_the_run_that_has_rested_longest_makes_room_and_none_that_has_work(instance):
    instance.settings(ALLOW_BASH)
    tab = instance.start("--max-sessions", 3).tab()
    serving, newer, older = (tab.open(instance.project) for _ in range(3))
    tab.turn(serving, script(bash("sleep 600", run_in_background=True)))
    tab.turn(older, "one")
    tab.turn(newer, "one")
    assert "limit of 3" in instance.refused("open", instance.project)

    assert instance.run("run", instance.project, "fourth", "--wait") == "echo: fourth"
    assert [tab.row(run)["asleep"] for run in (serving, newer, older)] == [False, False, True]
    assert texts(tab.turn(older, "two")) == ["echo: one", "echo: two"]
    assert [tab.row(run)["asleep"] for run in (serving, newer, older)] == [False, True, False]
    assert len(instance.json("ls")) == 3


def test_messages_wait_for_a_place_in_order_and_through_a_reload(instance):
    instance.settings(ALLOW_BASH)
    tab = instance.start("--max-sessions", 1).tab()
    working = start(tab, instance, script(bash(gate("go"))))
    waiting = [start(tab, instance, script(bash(f"echo {name} >> order"))) for name in "abcde"]
    rows = [tab.row(run, asleep=True, queued=1, queue_paused=False) for run in waiting]
    assert [row["waits_since"] for row in rows] == sorted(row["waits_since"] for row in rows)
    tab.call("withdraw", run=waiting[1], prompt=tab.call("show", run=waiting[1])["queue"][0]["id"])
    tab.call("sleep", run=waiting[2])
    tab.row(waiting[1], waits_since=None)
    tab.row(waiting[2], waits_since=None, queue_paused=True)
    assert [run["run"] for run in instance.json("ls")] == [working]

    instance.run("reload")
    (instance.project / "go").touch()
    instance.run("wait", waiting[-1])
    assert (instance.project / "order").read_text().split() == ["a", "d", "e"]
    assert instance.json("show", working)["outcome"] == "done"


def test_a_run_is_not_put_to_sleep_between_its_opening_and_its_first_message(instance):
    tab = instance.start("--max-sessions", 1).tab()
    sleeper = tab.call("sleep", run=tab.open(instance.project))["run"]
    parent = instance.fork_parent()
    parent.suspend()
    first = tab.post("start", folder=str(instance.project), text="first")
    until(lambda: len(list(instance.state.glob("runs/*"))) == 2)
    tab.send(sleeper, "second")
    parent.resume()
    rows = [tab.row(run, outcome="done") for run in (tab.reply(first)["run"], sleeper)]
    assert rows[0]["active_at"] < rows[1]["active_at"]


def test_continue_all_leaves_a_turn_that_a_person_interrupted_and_can_be_asked_again(instance):
    tab = instance.start("--max-sessions", 1).tab()
    runs = []
    for ending in (["interrupt", "sleep"], ["sleep"], []):
        runs.append(run := tab.watch(start(tab, instance, script(ENDLESS))))
        tab.wait(run, texts)
        for command in ending:
            tab.call(command, run=run)
            tab.row(run, outcome="interrupted")
    _, cut, working = runs
    tab.call("mark_seen", run=cut)
    assert instance.run("continue", "--all") == cut
    tab.call("withdraw", run=cut, prompt=tab.state(cut)["queue"][0]["id"])
    tab.call("stop", run=working)
    instance.run("continue", cut)
    tab.row(cut, outcome="done", was_cut=False)


def test_a_wait_for_a_place_does_not_outlast_the_service(instance):
    tab = instance.start("--max-sessions", 1).tab()
    for end in (lambda: instance.signal(signal.SIGTERM), instance.power_cut):
        tab.request(tab.watch(start(tab, instance, script(bash("touch a")))))
        waiting = start(tab, instance, "waiting")
        end()
        tab = instance.start("--max-sessions", 1).tab()
        tab.row(waiting, asleep=True, waits_since=None, queue_paused=True, queued=1, session=None)
        tab.row(waiting, was_cut=True, unread=True)
    for row in instance.json("ls", "--all")[:-1]:
        tab.call("mark_seen", run=row["run"], dismiss=True)
    assert instance.run("continue", "--all") == waiting
    instance.run("wait", waiting)
    assert texts(instance.json("show", waiting)) == ["echo: waiting"]
