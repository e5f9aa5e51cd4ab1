"""The tests of the main jobs, unchanged, with their run on another machine: the page is the hub's, over ssh.

`service` is that machine, so each test still prepares and checks the files where its run is.
"""

import pytest

from tests.browser import (
    test_composer,
    test_controls,
    test_files,
    test_main_job,
    test_prompt_to_merge,
    test_requests,
    test_schedules,
    test_session,
    test_shells,
    test_terminal,
)
from tests.browser.conftest import PHONE
from tests.support.instance import fresh_instance
from tests.support.machines import Machine


@pytest.fixture(scope="module")
def shared_hub():
    with fresh_instance() as hub:
        yield hub.start("--preview-port", 0)
        assert "Traceback" not in hub.log.read_text()


@pytest.fixture
def host(shared_hub, service):
    machine = Machine(service, "desk").join(shared_hub)
    yield shared_hub
    assert shared_hub.tab().call("list_runs") == []
    shared_hub.tab().call("remove_machine", name=machine.name)
    shared_hub.close_tabs()


@pytest.mark.timeout(300)
def test_a_phone_goes_from_three_prompts_to_their_merges(instance, browser, shared_hub):
    try:
        test_prompt_to_merge.from_prompt_to_merge(instance, browser, PHONE, hub=shared_hub)
    finally:
        shared_hub.tab().call("remove_machine", name="desk")


test_a_reload = test_main_job.test_a_reload_in_mid_answer_brings_it_back_and_an_interrupt_keeps_it
test_a_denial = test_requests.test_an_edit_shows_its_diff_and_a_denial_carries_its_reason
test_questions = test_requests.test_questions_go_step_by_step_and_closing_the_dialog_loses_nothing
test_text_stays_text = test_session.test_what_a_model_a_tool_or_a_person_writes_stays_text
test_images = test_composer.test_images_come_by_button_paste_or_drop_survive_a_reload_and_go_before_the_text
test_steering = test_controls.test_a_turn_is_steered_queued_behind_and_interrupted_from_the_keyboard
test_the_viewer = test_files.test_paths_of_the_thread_and_rows_of_the_tree_open_in_the_viewer
test_a_shell = test_shells.test_a_shell_is_found_again_and_its_output_and_a_command_s_reach_the_agent
test_later = test_schedules.test_on_a_phone_a_message_waits_for_its_time_comes_back_is_sent_now_and_repeats
test_a_terminal = test_terminal.test_a_question_leaves_the_keyboard_to_the_terminal_that_has_it
