"""Why a command was refused. Programs go by the code; the sentence is for people."""

from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from etabli.protocol.consent import Power

RefusalCode = Literal[
    "bad_token",
    "bad_code",
    "revoked",
    "too_many_attempts",
    "bad_version",
    "bad_message",
    "limit",
    "cancelled",
    "folder_empty",
    "folder_missing",
    "folder_is_file",
    "folder_unreadable",
    "file_missing",
    "file_outside",
    "file_secret",
    "file_ignored",
    "file_unreadable",
    "untrusted",
    "too_many_runs",
    "shutting_down",
    "state_unwritable",
    "worker_not_started",
    "unknown_run",
    "run_ended",
    "run_archived",
    "run_replaced",
    "record_damaged",
    "session_in_use",
    "no_answer",
    "worker_hung",
    "other_version",
    "unknown_session",
    "session_elsewhere",
    "unreadable",
    "unknown_item",
    "unknown_track",
    "no_output",
    "no_dialog",
    "reader_failed",
    "index_failed",
    "not_renamed",
    "not_ours",
    "not_removed",
    "empty_message",
    "bad_image",
    "bad_file",
    "bad_rule",
    "bad_choice",
    "over_budget",
    "already_sent",
    "unknown_request",
    "bad_answer",
    "mode_refused",
    "cli_refused",
    "no_sandbox",
    "no_terminal",
    "only_in_terminal",
    "keys_failed",
    "no_shell",
    "shell_ended",
    "no_preview",
    "no_worktree",
    "worktree_kept",
    "worktree_has_work",
    "repository_busy",
    "job_running",
    "unknown_job",
    "job_refused",
    "in_the_way",
    "conflict",
    "hook_failed",
    "push_rejected",
    "job_failed",
    "job_stopped",
    "job_lost",
    "teardown_failed",
    "forge_failed",
    "not_trusted",
    "not_agreed",
    "no_setup",
    "setup_refused",
    "bad_project_file",
    "no_changes",
    "not_rewound",
    "not_reverted",
    "undo_clashes",
    "unknown_schedule",
    "bad_schedule",
    "schedule_damaged",
    "schedule_spent",
    "still_working",
    "still_waiting",
    "queue_held",
    "not_delivered",
    "unknown_device",
    "not_notified",
    "reload_refused",
    "bad_settings",
    "internal",
]

_SENTENCES: dict[RefusalCode, str] = {
    "bad_token": "The sign-in secret is missing or wrong; `etabli url` prints the address to use.",
    "bad_code": "The pairing code is wrong, used or expired; `etabli pair` makes a new one.",
    "revoked": "This device was signed out from another; `etabli pair` signs it in again.",
    "too_many_attempts": "Too many pairing codes were wrong; wait a minute, or make a new one.",
    "bad_version": "This service does not speak version {} of the protocol.",
    "bad_message": "The message is not valid: {}.",
    "limit": "Over a limit: {}.",
    "cancelled": "The command was cancelled.",
    "folder_empty": "No folder was given.",
    "folder_missing": "The folder {} does not exist.",
    "folder_is_file": "{} is a file, not a folder.",
    "folder_unreadable": "The folder {} cannot be read.",
    "file_missing": "There is no file {}.",
    "file_outside": "{} is outside the run's folder.",
    "file_secret": "{} is not shown, since it is named like a secret.",
    "file_ignored": "{} is not shown, since git ignores it.",
    "file_unreadable": "The file cannot be read: {}.",
    "untrusted": "{} may change what Claude Code does, or run commands of its own; pass --trust to agree to:",
    "too_many_runs": "The limit of {} live runs is reached; stop one, or raise --max-sessions.",
    "shutting_down": "The service is shutting down or reloading.",
    "state_unwritable": "The state folder cannot be written to: {}.",
    "worker_not_started": "The run's worker did not start: {}.",
    "unknown_run": "There is no run {}.",
    "run_ended": "The run {} has ended.",
    "run_archived": "The run {} is archived; `etabli unarchive` brings it back.",
    "run_replaced": "That run goes on as {}.",
    "record_damaged": "The run's record, {}, is damaged or of a later version; see the history instead.",
    "session_in_use": "The run {} has the same session, and is awake; go on there, or put it to sleep.",
    "no_answer": "The worker of {} does not answer; if it recovers, it may still carry out the command.",
    "worker_hung": "The worker of {} does not answer; wait for it, or stop the run and resume its session.",
    "other_version": "The run {} belongs to another version of Établi; stop it and resume its session.",
    "unknown_session": "There is no transcript for the session {}.",
    "session_elsewhere": "The session is open in another Claude Code (pid {}); watch it, or pass --fork.",
    "unreadable": "The transcript cannot be read: {}.",
    "unknown_item": "The transcript does not hold the item {}.",
    "unknown_track": "There is no stored track for the call {}.",
    "no_output": "The output of the command {} is not there to be read.",
    "no_dialog": "The service's machine has no folder dialog to show.",
    "reader_failed": "The process that reads {} did not answer.",
    "index_failed": "The index of the history cannot be used: {}.",
    "not_renamed": "The session was not renamed: {}.",
    "not_ours": "The process {} is gone, or is no tool of a run of this service.",
    "not_removed": "The registry file was not removed: {}.",
    "empty_message": "The message is empty.",
    "bad_image": "The image is refused: {}.",
    "bad_file": "The file is refused: {}.",
    "bad_rule": "The rule is refused: {}.",
    "bad_choice": "That choice is refused: {}.",
    "over_budget": "The run has reached its spending cap; `etabli set {} --budget USD` raises it.",
    "already_sent": "The message {} has already left the queue.",
    "unknown_request": "This run never had a request {}.",
    "bad_answer": "The answer does not fit the request: {}.",
    "mode_refused": "Claude Code refused the mode: {}.",
    "cli_refused": "Claude Code refused: {}.",
    "no_sandbox": "The run cannot be sandboxed: {}.",
    "no_terminal": "The run {} is not a terminal run; `etabli move` makes it one.",
    "only_in_terminal": "This can only be done in the terminal, which `etabli attach {}` opens.",
    "keys_failed": "The terminal did not take it: {}.",
    "no_shell": "The shell cannot be used: {}.",
    "shell_ended": "That shell has ended.",
    "no_preview": "There is no preview: {}.",
    "no_worktree": "No worktree was made: {}.",
    "worktree_kept": "The worktree was not removed: {}.",
    "worktree_has_work": "Removing {} would discard work; pass --force to lose this:",
    "repository_busy": "Another job is writing to this repository; wait for it, or stop it.",
    "job_running": "The run has a job under way; wait for it, or stop it.",
    "unknown_job": "There is no job {}.",
    "job_refused": "Nothing was changed: {}.",
    "in_the_way": "Nothing was changed, since {}:",
    "conflict": "Nothing was changed, since these files conflict with {}:",
    "hook_failed": "The {} hook failed, so git did not go on.",
    "push_rejected": "The push was rejected, and nothing was forced: {}.",
    "job_failed": "It did not work: {}.",
    "job_stopped": "The job was stopped before its end; it is safe to repeat.",
    "job_lost": "The job was killed before its end; it is safe to repeat.",
    "teardown_failed": "The teardown ended with status {}, so the worktree was kept; --no-teardown skips it.",
    "forge_failed": "The forge could not be asked: {}.",
    "not_trusted": "The folder was not marked as trusted: {}.",
    "not_agreed": "A command of .etabli.toml is new or has changed; `etabli trust {}` agrees to:",
    "no_setup": "The run {} has no setup.",
    "setup_refused": "The setup was not run: {}.",
    "bad_project_file": "The file .etabli.toml cannot be used: {}.",
    "no_changes": "The changes cannot be read: {}.",
    "not_reverted": "Nothing was changed: {}.",
    "undo_clashes": "Nothing was undone: the same lines have been edited since, in {}.",
    "not_rewound": "Nothing was rewound: {}.",
    "unknown_schedule": "There is no schedule {}.",
    "bad_schedule": "The schedule is refused: {}.",
    "schedule_damaged": "The schedule's file, {}, is damaged or of a later version.",
    "schedule_spent": "The schedule has reached its cap of ${}; `etabli schedule set --budget` raises it.",
    "still_working": "The run {} was still at work on the previous firing.",
    "still_waiting": "The run {} was waiting for an answer.",
    "queue_held": "The run {} was held, by a paused queue, a usage limit or its own cap.",
    "not_delivered": "The service was stopped as it sent the message, which may not have arrived.",
    "unknown_device": "There is no device {}.",
    "not_notified": "No notification was sent: {}.",
    "reload_refused": "The service was not reloaded: {}.",
    "bad_settings": "The settings cannot be used: {}.",
    "internal": "Établi met an error of its own, which its log describes: {}.",
}


class Problem(Struct, frozen=True):
    code: RefusalCode
    message: str
    # The path, id or reason that the message names, for a client with wording of its own.
    subject: str
    details: tuple[str, ...]
    # With `untrusted` and `not_agreed`: what `details` tells in English.
    powers: tuple[Power, ...] = ()


class Refusal(Exception):
    def __init__(self, code: RefusalCode, subject: object = "", details: Iterable[str] = ()) -> None:
        template = _SENTENCES[code]
        sentence = template.format(subject)
        if template.endswith("{}.") and sentence.endswith(".."):
            sentence = sentence[:-1]
        details = tuple(details)
        message = f"{sentence} {'; '.join(details)}" if details else sentence
        super().__init__(message)
        self.problem = Problem(code, message, str(subject), details)

    @classmethod
    def of(cls, problem: Problem) -> "Refusal":
        """The refusal that another process made, in its own words."""
        refusal = cls("internal")
        refusal.args, refusal.problem = (problem.message,), problem
        return refusal

    @classmethod
    def untrusted(cls, folder: object, powers: Sequence[Power]) -> "Refusal":
        return cls.asking_consent("untrusted", folder, powers)

    @classmethod
    def asking_consent(cls, code: RefusalCode, subject: object, powers: Sequence[Power]) -> "Refusal":
        problem = cls(code, subject, (power.line for power in powers)).problem
        return cls.of(replace(problem, powers=tuple(powers)))
