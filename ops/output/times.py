"""Times as a person reads them, in this machine's zone."""

from datetime import datetime


def age(seconds: float) -> str:
    for size, unit in ((86400, "d"), (3600, "h"), (60, "min")):
        if seconds >= size:
            return f"{int(seconds // size)} {unit}"
    return f"{max(0, int(seconds))} s"


def in_words(at: float, now: float) -> str:
    then = datetime.fromtimestamp(at).astimezone()
    today = datetime.fromtimestamp(now).astimezone().date()
    named = {-1: "yesterday", 0: "today", 1: "tomorrow"}.get((then.date() - today).days)
    day = named or f"{then:%a} {then.day} {then:%b}" + ("" if then.year == today.year else f" {then.year}")
    return f"{day} at {then:%H:%M}" + (f":{then:%S}" if then.second else "")
