import msgspec

from etabli.ops.client.decoding import convert
from etabli.protocol.replies.runs import TerminalOutput
from etabli.protocol.run import Ending, Run
from etabli.protocol.state import Alert, RunState
from etabli.protocol.thread import Notice, Text, Tool

STATE = RunState(
    run=Run(run="r", cwd="/", opened_at=1.5, asking=("a",), ending=Ending("idle", 2.5)),
    thread=[Text("t", ""), Tool("u", "ls", "Bash", {"n": [None, 0]}, ""), Notice("n", "Done", "info")],
    cost=0.0,
)


def as_json(value):
    return msgspec.json.decode(msgspec.json.encode(value))


def test_what_this_version_sends_comes_back_the_same():
    for value in (STATE, TerminalOutput(b"\x1b\xff", 2, 80, 24)):
        assert convert(as_json(value), type(value)) == value


def test_what_a_later_version_adds_is_no_error():
    later = as_json(STATE) | {"alert": {"code": "new", "subject": ""}, "new": 1}
    later["run"] |= {"state": "asleep", "capabilities": ["screen", "new"]}
    later["thread"].insert(1, {"kind": "new", "id": "x"})
    state = convert(later, RunState)
    assert (state.run.state, state.run.capabilities) == ("asleep", ("screen", "new"))
    assert (state.thread, state.alert) == (STATE.thread, Alert("new", ""))
