"""Steps for the tests of the sandbox."""

from tests.support.scripts import script
from tests.support.tab import tools
from tests.support.waiting import until

IDENTITY = "[user]\nname = test\nemail = test@example.invalid\n"


def do_job(tab, run, kind, **fields):
    tab.call(kind, run=run, **fields)
    until(lambda: tab.call("read_job", run=run)["job"]["state"] in ("done", "failed"), kind)
    assert tab.call("read_job", run=run)["job"]["problem"] is None


def play(tab, run, *steps, decision="allow"):
    """One turn, in which every card gets the same answer. Gives its calls and its cards."""
    before, cards = {each["id"] for each in tools(tab.state(run))}, []
    prompt = tab.send(run, script(*steps))

    def is_over(state):
        return (state["last_turn"] or {}).get("prompt") == prompt

    def new_cards(state):
        return [each for each in state["requests"] if each["id"] not in [card["id"] for card in cards]]

    while not is_over(state := tab.wait(run, lambda state: is_over(state) or new_cards(state))):
        cards.append(new_cards(state)[0])
        tab.call("answer", run=run, request=cards[-1]["id"], decision=decision)
    return [each for each in tools(state) if each["id"] not in before], cards


def attempts(**commands):
    """A command that prints the names of those that succeed."""
    return (
        "; ".join(f"({command}) >/dev/null 2>&1 && echo {name}" for name, command in commands.items()) + "; :"
    )


def succeeded(call, names):
    return set(call["result"].split()) & set(names)
