"""Claude Code's stored sessions, behind the interface of workers/drivers/stored.py."""

from etabli.protocol.thread import Tool
from etabli.workers.drivers.claude import files
from etabli.workers.drivers.claude.transcript import catalogue, checkpoints, costs, items, tracks
from etabli.workers.drivers.claude.transcript.session import Session


class ClaudeReader:
    open_log = staticmethod(Session.open)
    all_files = staticmethod(files.all_files)
    find_transcript = staticmethod(files.find_transcript)
    saved_output = staticmethod(files.saved_output)
    find_track = staticmethod(tracks.find_track)
    calls_leading_to = staticmethod(tracks.calls_leading_to)
    by_last_message = staticmethod(catalogue.by_last_message)
    latest_sessions = staticmethod(catalogue.latest_sessions)
    target_key = staticmethod(items.target_key)
    noted_costs = staticmethod(costs.noted_costs)
    own_edits = staticmethod(checkpoints.own_edits)

    def starts_subagent(self, call: Tool) -> bool:
        return call.tool in ("Agent", "Task")

    def shown_result(self, call: Tool) -> str | None:
        """A subagent that goes to the background returns only advice to the model, which is not shown."""
        is_advice = self.starts_subagent(call) and (call.result or "").startswith("Async agent launched")
        return None if is_advice else call.result
