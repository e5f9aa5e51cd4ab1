"""An answer, an interrupt or an edit holds for what the person saw, and for nothing that came after."""

import pytest

from etabli.protocol.private.pipe import first_id
from tests.support.scripts import ENDLESS, script, tool, write
from tests.support.tab import RefusedError, texts, tools


def answer(tab, run, request, decision="allow"):
    return tab.call("answer", run=run, request=request["id"], decision=decision)["accepted"]


def test_a_file_that_appears_under_a_card_is_shown_and_asked_for_again(service, tab, run):
    notes = service.project / "NOTES.md"
    prompt = tab.send(run, script(write(notes, "the agent's\n")))
    first = tab.request(run)
    notes.write_text("somebody else's\n")
    assert not answer(tab, run, first)
    (second,) = tab.state(run)["requests"]
    assert (first["overwrites"], first["renewed"]) == (False, False)
    assert (second["overwrites"], second["replaces"], second["renewed"]) == (True, "somebody else's\n", True)
    assert (second["call"], second["expires_at"]) == (first["call"], first["expires_at"])
    assert first_id(second["id"]) == first["id"]
    assert notes.read_text() == "somebody else's\n"
    assert answer(tab, run, second)
    assert [each["answer"] for each in tab.finish(run, prompt)["decisions"]] == ["allow"]


def test_a_card_follows_its_file_unanswered_and_a_denial_of_its_earlier_form_holds(service, tab, run):
    (service.project / "docs").mkdir()
    page = service.project / "docs" / "page.md"
    page.write_text("one\n")
    edit = tool("Edit", file_path=str(page), old_string="one", new_string="two")
    prompt = tab.send(run, script(tool("Read", file_path=str(page)), edit))
    first = tab.request(run)
    page.parent.rename(service.home / "elsewhere")
    page.parent.symlink_to(service.home / "elsewhere")
    tab.wait(run, lambda state: state["requests"][0]["renewed"])
    assert answer(tab, run, first, "deny")
    assert tools(tab.finish(run, prompt))[-1]["failed"]
    assert page.read_text() == "one\n"


def test_an_interrupt_stops_the_turn_that_it_names_and_no_other(tab, run):
    first, second = (tab.send(run, script(ENDLESS)) for _ in range(2))
    last = tab.send(run, "the last")
    assert tab.wait(run, texts)["turn"]["id"] == first
    for id in [tab.post("interrupt", run=run, turn=first) for _ in range(20)]:
        tab.reply(id)
    tab.wait(run, lambda state: len(texts(state)) == 2)
    tab.call("interrupt", run=run, turn=first)
    length = len(texts(tab.state(run))[-1])
    assert tab.wait(run, lambda state: len(texts(state)[-1]) > length + 200)["turn"]["id"] == second
    tab.call("interrupt", run=run, turn=second)
    assert tab.finish(run, last)["last_turn"]["result"] == "done"


@pytest.mark.parametrize(
    ("ending", "ran"),
    [
        ("edit", ["keep the tables", "after"]),
        ("release", ["delete the tables", "after"]),
        ("withdraw", ["after"]),
    ],
)
def test_a_message_waits_while_it_is_edited_and_so_do_those_behind_it(tab, run, ending, ran):
    first, edited, last = (tab.send(run, text) for text in (script(ENDLESS), "delete the tables", "after"))
    tab.call("hold", run=run, prompt=edited)
    tab.call("interrupt", run=run, turn=first)
    tab.finish(run, first)
    tab.call("interrupt", run=run)
    state = tab.state(run)
    assert (state["run"]["state"], [each["sending"] for each in state["queue"]]) == ("ready", [False, False])
    tab.call(ending, run=run, prompt=edited, text="keep the tables")
    assert texts(tab.finish(run, last), "prompt")[1:] == ran
    with pytest.raises(RefusedError, match="already left the queue"):
        tab.call("hold", run=run, prompt=last)
