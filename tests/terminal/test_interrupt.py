"""An interrupt ends the turn that it names, whatever the prompt box holds."""

import base64

from etabli.workers.drivers.claude.terminal.view import read_view
from etabli.workers.drivers.pty.emulator import Emulator
from tests.support.scripts import ENDLESS, question, script, tool, write
from tests.support.tab import texts
from tests.support.terminal import Reader, open_terminal
from tests.support.waiting import until


def test_it_works_past_a_draft_that_cannot_be_stashed_and_keeps_it(service, tab):
    run, screen = open_terminal(service, tab)
    (service.claude / "keybindings.json").write_text(
        '{"bindings": [{"context": "Chat", "bindings": {"ctrl+s": null}}]}'
    )
    (service.project / "notes.md").touch()
    asking = tool("AskUserQuestion", questions=[question("Which wood?", "Wood", "Oak", "Ash")])
    for step, draft in ((write(service.project / "a"), "half"), (asking, "a thought"), (ENDLESS, "see @no")):
        prompt = tab.send(run, script({"stream": 4, "rate": 2} | step))
        tab.wait(run, lambda state: state["turn"] and state["turn"]["item"])
        screen.draft(draft)
        if step is ENDLESS:
            screen.shows("notes.md")
        else:
            tab.request(run)
        tab.call("interrupt", run=run)
        assert tab.finish(run, prompt)["last_turn"]["result"] == "interrupted"
        screen.shows(f"\u276f {draft}")
        screen.press("\x15")
        until(lambda draft=draft: not screen.has(f"\u276f {draft}"))


def test_a_second_interrupt_spares_the_next_turn_whoever_queued_it(service, tab):
    run, screen = open_terminal(service, tab)
    first = tab.send(run, script(ENDLESS))
    screen.shows("<10:")
    second = tab.send(run, script({"text": "second"} | ENDLESS))
    for call in [tab.post("interrupt", run=run, turn=first) for _ in range(2)]:
        tab.reply(call)
    tab.wait(run, lambda state: state["turn"] and state["turn"]["id"] == second and state["turn"]["item"])
    tab.call("interrupt", run=run, turn=first)
    screen.draft(script({"stream": 150, "rate": 50}))
    screen.press_until("\r", lambda: screen.has("Queued"))
    for call in [tab.post("interrupt", run=run, turn=second) for _ in range(2)]:
        tab.reply(call)
    state = tab.wait(run, lambda state: not state["turn"] and len(texts(state, "prompt")) == 3)
    assert (state["last_turn"]["result"], "<149:" in texts(state)[-1]) == ("done", True)


def test_no_half_drawn_frame_is_read_as_a_draft(service, tab):
    run, screen = open_terminal(service, tab)
    screen.draft("half")
    tab.send(run, script(write(service.project / "a")))
    screen.shows("Send or clear your message")
    reader = Reader(tab, run)
    emulator = Emulator(reader.last["columns"], reader.last["rows"])
    emulator.feed(base64.b64decode(reader.last["data"]))
    screen.press("\x13")
    screen.shows("esc to cancel")
    tab.answer(run, "deny")
    screen.shows("RESULT")
    output, boxes = reader.read(), set()
    for byte in output:
        emulator.feed(bytes([byte]))
        boxes.add(read_view(emulator.whole_frame()).box)
    assert {"half", None} <= boxes <= {"half", None, ""}


def test_no_placeholder_is_taken_for_a_draft(service, tab):
    service.settings({"env": {"CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION": "true"}})
    run, screen = open_terminal(service, tab)
    screen.shows('\u276f Try "')
    tab.send(run, script(ENDLESS))
    screen.shows("<10:")
    screen.draft("next")
    screen.press_until("\r", lambda: screen.has("Press up to edit"))
    tab.call("stop", run=run)
    ended = tab.call("show", run=run)
    assert texts(ended, "prompt")[1:] + [each["text"] for each in ended["queue"]] == ["next"]
