"""The demo's model plays the scene that a message calls for, and is frank about any other message."""

import pytest

from etabli.ops.scripted.demo_model import play
from etabli.ops.scripted.scenes import SUGGESTED, write_project
from etabli.ops.scripted.script import Turn
from etabli.ops.scripted.tutorial import FLAW, PROMPT


@pytest.fixture
def bakery(tmp_path):
    return str(write_project(tmp_path))


@pytest.mark.parametrize("prompt", [PROMPT, "add a delivery fee of 2,90 (free from 20).", f" {PROMPT[1:]}!"])
def test_a_slip_of_the_finger_still_starts_the_scene(bakery, prompt):
    assert play(Turn(prompt, folder=bakery)).tool == "Read"


@pytest.mark.parametrize("prompt", ["Hello", "Add a tax of 5.5% to each order", "", "x" * 1_000_000], ids=len)
def test_any_other_message_gets_the_known_ones_and_changes_nothing(bakery, prompt):
    step = play(Turn(prompt, folder=bakery))
    assert step.calls == []
    assert all(known in step.text for known in ("scripted", PROMPT, *SUGGESTED))


def test_in_another_project_it_says_where_the_scenes_are(tmp_path):
    assert "in a new run in `~/bakery`" in play(Turn(PROMPT, folder=str(tmp_path))).text


def test_a_comment_on_another_line_is_told_which_line_it_can_mend(bakery):
    step = play(Turn("I have reviewed the changes.\n\npricing.py, line 28:\n> def a():\nWhy?", folder=bakery))
    assert step.calls == []
    assert FLAW in step.text


def test_the_fee_is_not_added_twice(bakery):
    step = play(Turn(PROMPT, steps_taken=1, results=[{"content": FLAW}], folder=bakery))
    assert step.calls == []
    assert "already" in step.text


def test_a_commit_message_is_drafted_from_the_files(bakery):
    prompt = "Write a commit message for these files.\n\n```console\npricing.py\nREADME.md\n```"
    assert play(Turn(prompt, folder=bakery)).text == "Update pricing.py, README.md"
