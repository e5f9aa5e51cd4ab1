from typing import get_args

import msgspec
from hypothesis import given
from hypothesis import strategies as st

from etabli.protocol.events import (
    Patches,
    Reply,
    ServiceEvent,
    Snapshot,
    encode_patches,
    encode_snapshot,
)
from etabli.protocol.patches import Append
from etabli.protocol.refusals import Refusal, RefusalCode
from etabli.protocol.run import Run
from etabli.protocol.state import RunState


def decoded(message):
    return msgspec.json.decode(message, type=ServiceEvent)


@given(st.text(), st.lists(st.lists(st.text(), min_size=1), min_size=1))
def test_merged_batches_are_the_message_that_the_types_describe(run, batches):
    batches = [[Append("thread", "a", text) for text in batch] for batch in batches]
    message = encode_patches(run, 7, [msgspec.json.encode(batch) for batch in batches])
    assert decoded(message) == Patches(
        run, 7, 7 + len(batches), [patch for each in batches for patch in each]
    )


def test_snapshots_and_replies_are_the_messages_that_the_types_describe():
    state = RunState(run=Run(run="r", cwd="/", opened_at=0))
    assert decoded(encode_snapshot("r", 3, msgspec.json.encode(state))) == Snapshot("r", 3, state)
    assert decoded(msgspec.json.encode(Reply(4, msgspec.Raw(b'{"a":1}')))) == Reply(4, {"a": 1})


def test_every_refusal_has_a_sentence_in_which_its_subject_stays_text():
    for code in get_args(RefusalCode):
        message = str(Refusal(code, "{0.x}"))
        assert message.endswith((".", ":"))
        assert "{}" not in message


def test_a_subject_that_ends_a_sentence_keeps_its_own_punctuation():
    for subject in ("did you mean port?", "it is broken."):
        assert str(Refusal("reload_refused", subject)) == f"The service was not reloaded: {subject}"
