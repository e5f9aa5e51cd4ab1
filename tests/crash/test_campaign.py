"""The campaign's own book-keeping, on which its figures rest."""

import collections
import contextlib
import math
from types import SimpleNamespace

import pytest

from tests.crash import campaign
from tests.crash.plan import SUITES, Part, Suite, plan


def test_the_whole_campaign_deals_every_case_of_a_suite_as_often_and_the_same_for_a_seed():
    parts = plan(1)
    assert sum(len(part.rounds) for part in parts) == 10_000
    assert {part.suite for part in parts[: len(SUITES)]} == SUITES.keys()
    for name, suite in SUITES.items():
        dealt = collections.Counter(fault for part in parts if part.suite == name for _, fault in part.rounds)
        assert dealt == dict.fromkeys(suite.deck, suite.rounds / len(suite.deck))
    assert parts == plan(1) != plan(2)


def test_a_choice_of_faults_gets_all_the_rounds_that_were_asked_for():
    dealt = [str(fault) for part in plan(1, 7, "worker-KILL") for _, fault in part.rounds]
    assert [name.startswith("worker-KILL") for name in dealt] == [True] * 7


def test_a_part_goes_on_after_a_failure_and_passes_only_whole_and_at_a_later_commit(tmp_path, monkeypatch):
    log, broken, stages = tmp_path / "log", {"b"}, []
    log.touch()

    def strike(stage, fault, random):
        assert fault not in broken

    monkeypatch.setattr(campaign, "fresh_instance", lambda: contextlib.nullcontext(SimpleNamespace(log=log)))
    monkeypatch.setitem(SUITES, "toy", Suite(lambda each: stages.append(each) or each, strike, [], 0))
    part, file = Part("toy", 1, list(enumerate("abc", start=1))), tmp_path / "results.jsonl"

    def passed_at(commit):
        campaign.Results(file).add(campaign.play(part, 1, math.inf) | {"commit": commit})
        return list(campaign.Results(file).passed())

    assert passed_at("broken") == []
    assert (list(campaign.Results(file).played[0]["failures"]), len(stages)) == (["2 b"], 2)
    broken.clear()
    assert (passed_at("broken"), passed_at("mended"), campaign.play(part, 1, 0)) == ([], ["toy 1"], None)


def test_what_a_service_leaves_at_its_end_fails_the_part(tmp_path, monkeypatch):
    @contextlib.contextmanager
    def leaky():
        yield SimpleNamespace(log=tmp_path / "log")
        pytest.fail("A process is left")

    (tmp_path / "log").touch()
    monkeypatch.setattr(campaign, "fresh_instance", leaky)
    monkeypatch.setitem(SUITES, "toy", Suite(lambda each: each, lambda *_: None, [], 0))
    failures = campaign.play(Part("toy", 1, [(1, "a")]), 1, math.inf)["failures"]
    assert "A process is left" in failures["at the service's end"]
