"""The tests of the main jobs, unchanged, with the real Codex as the agent of each run that they open."""

import functools

import pytest

from tests.browser import (
    test_changes_pane,
    test_main_job,
    test_session,
    test_shells,
    test_survival,
)


@pytest.fixture
def service(agents):
    return agents.start()


@pytest.fixture
def tab(service):
    tab = service.tab()
    tab.open = functools.partial(tab.open, agent="codex")
    yield tab
    assert {each["agent"] for each in service.tab().call("list_runs", which="all")} == {"codex"}


test_a_reload = test_main_job.test_a_reload_in_mid_answer_brings_it_back_and_an_interrupt_keeps_it
test_the_queue = test_session.test_the_queue_is_shared_by_tabs_and_can_be_edited_or_withdrawn
test_text_stays_text = test_session.test_what_a_model_a_tool_or_a_person_writes_stays_text
test_a_crash = (
    test_survival.test_a_tab_says_it_is_offline_rejoins_unaided_and_the_pending_request_can_be_answered
)
test_a_failure = test_survival.test_a_failed_run_gives_its_cause_and_resumes_with_its_queue_paused
test_a_shell = test_shells.test_a_shell_is_found_again_and_its_output_and_a_command_s_reach_the_agent
test_a_review = test_changes_pane.test_comments_follow_their_lines_and_go_out_as_one_message
