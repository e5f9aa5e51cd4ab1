"""The agent's task list, as its task tools change it."""

from typing import Any

from etabli.protocol.state import Task
from etabli.workers.state.store import Store

_FIELDS = {"subject": "subject", "status": "status", "activeForm": "active_form"}


def note_task_result(store: Store, tool: str, input: dict[str, Any], result: dict[str, Any]) -> None:
    fields = {field: str(input[key]) for key, field in _FIELDS.items() if input.get(key)}
    if tool == "TaskCreate" and "task" in result:
        store.upsert("tasks", Task(str(result["task"]["id"]), **fields))
    elif tool == "TaskUpdate" and result.get("success", True):
        if fields.get("status") == "deleted":
            store.remove("tasks", str(input["taskId"]))
        else:
            store.update("tasks", str(input["taskId"]), **fields)
