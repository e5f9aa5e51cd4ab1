"""How much of the window, and of the account's limits, a run has used."""

from typing import Any

import msgspec

from etabli.protocol.state import Context, ContextPart, RateLimit
from etabli.workers.state.store import Store


def note_context(store: Store, usage: dict[str, Any]) -> None:
    used = [part for part in usage["categories"] if part.get("kind") == "used" and part["tokens"]]
    parts = tuple(ContextPart(str(part.get("id")), str(part["name"]), int(part["tokens"])) for part in used)
    store.set("context", Context(int(usage["totalTokens"]), int(usage["maxTokens"]), parts))
    # The turn of a /model still announces the old one.
    store.set_run(model=str(usage["model"]), confirmed=True)


def note_rate_limit(store: Store, info: dict[str, Any]) -> None:
    fields = {
        "id": info.get("rateLimitType") or "",
        "status": info["status"],
        "used": info.get("utilization"),
        "resets_at": info.get("resetsAt"),
    }
    store.upsert("rate_limits", msgspec.convert(fields, RateLimit))
