"""The CLI's messages that change nothing in a run's state, each with the reason."""

_OFF = "it belongs to a feature that we do not turn on"
_STORED = "the transcript has it, and the thread takes it from there"

IGNORED = {
    "keep_alive": "it says nothing",
    "prompt_suggestion": _OFF,
    "tool_use_summary": "the calls themselves are shown",
    "tool_progress": "the page counts a tool's time itself",
    "active_goal": "the goal's Stop hook is shown",
    "system/task_progress": "a subagent's track is read from its transcript",
    "system/permission_denied": "the call's result says so",
    "system/elicitation_complete": "the CLI withdraws the request itself",
    "system/ui_invalidate": "it is for the CLI's own screen",
    "system/hook_started": _STORED,
    "system/hook_progress": _STORED,
    "system/hook_response": _STORED,
    "system/memory_recall": _STORED,
    "system/session_state_changed": _OFF,
    "system/control_request_progress": _OFF,
    "system/worker_shutting_down": _OFF,
    "system/files_persisted": _OFF,
    "system/mirror_error": _OFF,
}
