"""The tutorial works as it is written."""

from etabli.ops.scripted.staging import PLACES_NEEDED
from tests.support.tutorial import Reader


def test_the_tutorial_leads_from_a_sentence_to_a_merged_change(instance, visit):
    # With too few places for them, the demo leaves out its twelve sample runs. `make screenshots` has them.
    instance.start("--max-sessions", PLACES_NEEDED - 1, command="demo")
    Reader(visit(), instance.env).follow()
