"""Each kind of answer once, by the hook and by keys. `make dialogs` runs each ten times at each width."""

import pytest

from tests.terminal import trials


@pytest.mark.parametrize("hooks", [True, pytest.param(False, marks=pytest.mark.long)], ids=["hook", "keys"])
@pytest.mark.parametrize(
    ("kinds", "columns"),
    [(trials.PERMISSIONS, 45), (trials.QUESTIONS, 80), (trials.PLANS, 120)],
    ids=["permissions", "questions", "plans"],
)
def test_each_answer_lands_on_the_dialog_that_was_seen(service, hooks, kinds, columns):
    bench = trials.Bench(service, hooks=hooks, columns=columns)
    for number, trial in enumerate(kinds):
        bench.attempt(trial, draft=number % 3 == 0)


def test_the_trust_dialog_is_a_card(service):
    bench = trials.Bench(service, hooks=True, columns=45)
    for trial in trials.TRUST:
        trial(bench)
