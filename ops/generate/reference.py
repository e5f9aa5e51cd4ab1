"""Writes the tables of docs/reference/protocol.md from the table of commands. `make types` runs it."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
from msgspec import inspect as types

from etabli.protocol import commands

# The generated part runs from this heading to the next of its level.
_PART = re.compile(r"(?<=^## Table of commands\n).*?(?=^## )", re.MULTILINE | re.DOTALL)
# A reply with more fields than this is given by its name in web/src/protocol.ts.
_FIELDS_SHOWN = 7


def _shape(reply: types.Type) -> str:
    match reply:
        case types.StructType() if len(reply.fields) > _FIELDS_SHOWN:
            return reply.cls.__name__
        case types.StructType():
            return "{" + ", ".join(field.name for field in reply.fields) + "}"
        case types.ListType():
            return f"[{_shape(reply.item_type)}]"
        case types.UnionType():
            return " or ".join(map(_shape, reply.types))
    return {
        types.NoneType: "null",
        types.StrType: "string",
        types.IntType: "number",
        types.BoolType: "boolean",
    }[type(reply)]


def _row(command: type[commands.Command[Any]]) -> str:
    own = (field for field in msgspec.structs.fields(command) if field.name != "id")
    fields = ", ".join(f"`{field.name}{'' if field.required else '?'}`" for field in own)
    reply, meaning = _shape(types.type_info(command.reply_type())), " ".join((command.__doc__ or "").split())
    return f"| `{command.__struct_config__.tag}` | {fields} | `{reply}` | {meaning} |"


def _lines() -> Iterator[str]:
    for section in commands.SECTIONS:
        heading = (section.__doc__ or "").removesuffix(".")
        yield f"\n### {heading}\n\n| Type | Fields | Value | What it does |\n|---|---|---|---|"
        yield from (_row(command) for command in commands.COMMANDS if command.__module__ == section.__name__)


def with_tables(page: str) -> str:
    before, after = _PART.split(page)
    return before + "\n".join(_lines()) + "\n\n" + after


if __name__ == "__main__":
    path = Path(sys.argv[1])
    path.write_text(with_tables(path.read_text("utf-8")), "utf-8")
