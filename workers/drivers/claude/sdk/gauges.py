"""How much of the context window, and of the account's limits, a run has used."""

from msgspec.structs import replace

from etabli.protocol.state import Context, ContextPart, RateLimit
from etabli.workers.drivers.claude.sdk.messages import ContextUsage, Limit, LimitInfo
from etabli.workers.state.lookup import by_id


def context_of(usage: ContextUsage) -> Context:
    used = (part for part in usage.categories if part.kind == "used" and part.tokens)
    parts = tuple(ContextPart(str(part.id), part.name, int(part.tokens)) for part in used)
    return Context(int(usage.total_tokens), int(usage.max_tokens), parts)


def limits_after(known: list[RateLimit], info: LimitInfo) -> list[RateLimit]:
    windows = {id: window for id, window in (info.unified_windows or {}).items() if window}
    binding, is_allowed = info.rate_limit_type or "", info.status == "allowed"
    if binding or not windows or not is_allowed:
        told = {key: value for key in Limit.__struct_fields__ if (value := getattr(info, key)) is not None}
        windows[binding] = replace(windows.get(binding, Limit()), **told)
    # Once requests are allowed again, a limit that was reached is dropped, unless this message tells of it.
    kept = [each for each in known if not is_allowed or each.status == "allowed" or each.id in windows]
    new = [
        RateLimit(id, each.status or "allowed", each.utilization, each.resets_at)
        for id, each in windows.items()
    ]
    return [*by_id(kept + new).values()]
