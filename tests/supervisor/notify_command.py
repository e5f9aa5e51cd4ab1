"""A notify command that adds each notification to the file `told`, in the service's home."""

import json

from tests.support.waiting import until

NOTIFYING = ("--notify-command", "sh -c 'cat >> told'")


def notifications(instance, count):
    """All that it was given, once there are at least this many."""
    file = instance.home / "told"
    until(lambda: file.exists() and file.read_text().count("\n") >= count, f"{count} notifications")
    return [json.loads(line) for line in file.read_text().splitlines()]
