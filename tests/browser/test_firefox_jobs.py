"""The tests of the main jobs, unchanged, in Firefox. `pytest --firefox` runs other tests there."""

import pytest

from tests.browser import (
    test_branch,
    test_changes_pane,
    test_controls,
    test_files,
    test_history,
    test_loading,
    test_main_job,
    test_requests,
    test_session,
    test_shells,
    test_survival,
    test_terminal,
    test_tutorial,
    test_workspace,
)
from tests.support import firefox


@pytest.fixture(scope="module")
def browser(playwright):
    with firefox.launched(playwright) as browser:
        yield browser


test_signing_in = (
    test_main_job.test_a_browser_without_the_secret_is_told_how_to_sign_in_and_a_stale_link_signs_nobody_out
)
test_from_prompt_to_merge = test_tutorial.test_the_tutorial_leads_from_a_sentence_to_a_merged_change
test_a_reload = test_main_job.test_a_reload_in_mid_answer_brings_it_back_and_an_interrupt_keeps_it
test_a_denial = test_requests.test_an_edit_shows_its_diff_and_a_denial_carries_its_reason
test_questions = test_requests.test_questions_go_step_by_step_and_closing_the_dialog_loses_nothing
test_the_queue = test_controls.test_a_turn_is_steered_queued_behind_and_interrupted_from_the_keyboard
test_a_crash = (
    test_survival.test_a_tab_says_it_is_offline_rejoins_unaided_and_the_pending_request_can_be_answered
)
test_a_part_missed_offline = (
    test_loading.test_a_part_that_could_not_be_fetched_comes_with_its_styles_once_the_service_is_back
)
test_switching = test_workspace.test_switching_loses_nothing_and_two_runs_can_be_side_by_side
test_a_shell = test_shells.test_a_shell_is_found_again_and_its_output_and_a_command_s_reach_the_agent
test_the_viewer = test_files.test_paths_of_the_thread_and_rows_of_the_tree_open_in_the_viewer
test_a_search = test_history.test_a_search_jumps_to_the_match_and_the_thread_pages_both_ways_from_there
test_a_phone = test_session.test_on_a_phone_interrupt_stands_apart_back_is_large_and_the_mode_is_in_a_list


# A mark on one of these functions would also keep it out of Chromium.
@pytest.mark.long
class TestMoreJobs:
    test_two_tabs = staticmethod(test_main_job.test_two_tabs_drive_one_session_from_folder_to_stop)
    test_a_review = staticmethod(test_changes_pane.test_comments_follow_their_lines_and_go_out_as_one_message)
    test_a_conflict = staticmethod(test_branch.test_two_runs_conflict_and_one_is_merged_then_the_other)
    test_a_terminal = staticmethod(
        test_terminal.test_from_the_form_to_a_terminal_in_a_worktree_and_out_of_both
    )
    test_a_phone_s_list = staticmethod(
        test_workspace.test_on_a_phone_the_list_is_home_and_archiving_asks_first_and_can_be_undone
    )
