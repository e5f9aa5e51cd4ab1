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


def note_rate_limits(store: Store, info: dict[str, Any]) -> None:
    """The top level is about the limit that binds most, and has no percentage while that is far off."""
    windows = dict(info.get("unifiedWindows") or {})
    binding = info.get("rateLimitType") or ""
    if binding or not windows or info["status"] != "allowed":
        told = {key: info[key] for key in ("status", "utilization", "resetsAt") if info.get(key) is not None}
        windows[binding] = (windows.get(binding) or {}) | told
    limits = [
        {
            "id": id,
            "status": each.get("status") or "allowed",
            "used": each.get("utilization"),
            "resets_at": each.get("resetsAt"),
        }
        for id, each in windows.items()
        if each
    ]
    for limit in msgspec.convert(limits, list[RateLimit]):
        store.upsert("rate_limits", limit)
    if info["status"] == "allowed":
        # No limit is reached, whichever was.
        for stale in [
            each for each in store.state.rate_limits if each.id not in windows and each.status != "allowed"
        ]:
            store.remove("rate_limits", stale.id)
