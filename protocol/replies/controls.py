"""What a run answers about its models, its permission rules and the files that it is sent."""

from msgspec import Struct

from etabli.protocol.state import Effort


class Model(Struct, frozen=True):
    # What `set_model` takes.
    value: str
    name: str
    description: str
    efforts: tuple[Effort, ...]


class Rule(Struct, frozen=True):
    rule: str
    source: str


class FileUploaded(Struct, frozen=True):
    file: str
