"""A session that takes another's place has that one's record of decisions, once."""

from tests.support.scripts import script, write


def test_a_decision_outlasts_a_power_cut_before_its_first_transcript_was_written(service, tab, run):
    tab.send(run, script(write(service.project / "a"), {"sleep": 600, "text": "Never"}))
    request = tab.request(run)["id"]
    tab.answer(run, "deny")
    first = tab.state(run)["run"]["session"]
    service.power_cut()
    for transcript in service.claude.glob("projects/*/*.jsonl"):
        transcript.unlink()

    tab = service.start().tab()
    tab.row(run, asleep=True)
    for queued in tab.state(tab.watch(run))["queue"]:
        tab.call("withdraw", run=run, prompt=queued["id"])
    second = tab.turn(run, "again")["run"]["session"]
    assert (second != first, service.decided(second)) == (True, [request])


def test_a_fork_takes_its_source_s_decisions_once_however_often_it_wakes(service, tab, run):
    source = tab.allowing(run, script(write(service.project / "a"), {"text": "Done"}))["run"]["session"]
    fork = tab.open(service.project, resume=source, fork=True)
    tab.turn(fork, "first")
    tab.call("sleep", run=fork)
    session = tab.turn(fork, "second")["run"]["session"]
    assert service.decided(session) == service.decided(source) != []
