"""What a service can do, by name. Two versions that are linked use only the features that both have."""

from typing import Literal, get_args

Feature = Literal[
    "listing", "review", "branches", "files", "shells", "previews", "schedules", "sandbox", "agents", "groups"
]
FEATURES: tuple[Feature, ...] = get_args(Feature)

# Only in a `hello`: the client comes through a hub, and is told nothing of this service's own machines.
THROUGH_HUB = "through_hub"
