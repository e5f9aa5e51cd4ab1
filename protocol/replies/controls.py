"""What a run answers about its models, its permission rules and the files that it is sent."""

from typing import Literal

from msgspec import Struct

from etabli.protocol.modes import Effort

# As in a `Grant`: `project` is one person's settings for a project, and `shared` those that are committed.
RuleScope = Literal["session", "project", "shared", "user"]
# A `managed` or `cli` rule cannot be removed. A `cli` rule is only in the agent's memory, as some choices of
# *Always allow* are.
RuleSource = Literal["session", "project", "shared", "user", "managed", "cli"]


class Model(Struct, frozen=True):
    # What `set_model` takes.
    value: str
    # The model that this stands for, as a run's `model` names it.
    resolved: str
    name: str
    description: str
    efforts: tuple[Effort, ...]


class Rule(Struct, frozen=True):
    rule: str
    source: RuleSource


class FileUploaded(Struct, frozen=True):
    file: str
