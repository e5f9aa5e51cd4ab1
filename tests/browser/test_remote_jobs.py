"""The tests of the main jobs, unchanged, with their run on another machine: the page is the hub's, over ssh.

`service` is that machine, so each test still prepares and checks the files where its run is.
"""

import pytest

from tests.browser import (
    test_changes_pane,
    test_composer,
    test_controls,
    test_files,
    test_main_job,
    test_requests,
    test_review,
    test_session,
    test_shells,
    test_terminal,
)
from tests.support.instance import fresh_instance
from tests.support.machines import Machine


@pytest.fixture(scope="module")
def shared_hub():
    with fresh_instance() as hub:
        yield hub.start()
        assert "Traceback" not in hub.log.read_text()


@pytest.fixture
def host(shared_hub, service):
    machine = Machine(service, "desk").join(shared_hub)
    yield shared_hub
    assert shared_hub.tab().call("list_runs") == []
    shared_hub.tab().call("remove_machine", name=machine.name)
    shared_hub.close_tabs()


test_a_reload = test_main_job.test_a_reload_in_mid_answer_brings_it_back_and_an_interrupt_keeps_it
test_a_denial = test_requests.test_an_edit_shows_its_diff_and_a_denial_carries_its_reason
test_questions = test_requests.test_questions_go_step_by_step_and_closing_the_dialog_loses_nothing
test_text_stays_text = test_session.test_what_a_model_a_tool_or_a_person_writes_stays_text
test_images = test_composer.test_images_come_by_button_paste_or_drop_survive_a_reload_and_go_before_the_text
test_steering = test_controls.test_a_turn_is_steered_queued_behind_and_interrupted_from_the_keyboard
test_comments = test_changes_pane.test_comments_follow_their_lines_and_go_out_as_one_message
test_a_restore = test_review.test_a_restore_leaves_out_the_persons_own_edits_unless_told_and_can_be_undone
test_the_viewer = test_files.test_paths_of_the_thread_and_rows_of_the_tree_open_in_the_viewer
test_a_shell = test_shells.test_a_shell_is_found_again_and_its_output_and_a_command_s_reach_the_agent
test_a_terminal = test_terminal.test_a_question_leaves_the_keyboard_to_the_terminal_that_has_it
