"""The task list that a session left on disk."""

from etabli.protocol.state import Task
from etabli.workers.drivers.claude.files import config_folder, read_object


def stored_tasks(session: str) -> list[Task]:
    stored = (read_object(file) or {} for file in (config_folder() / "tasks" / session).glob("*.json"))
    tasks = [
        Task(
            str(each["id"]), str(each["subject"]), str(each.get("status")), str(each.get("activeForm") or "")
        )
        for each in stored
        if "id" in each and "subject" in each
    ]
    return sorted(tasks, key=lambda task: (len(task.id), task.id))
