"""Prints the protocol's types for the page. `make types` saves them, and a test checks for drift."""

import json

from msgspec import inspect

from etabli.protocol import limits
from etabli.protocol.agents import KNOWN_AGENTS
from etabli.protocol.commands import COMMANDS, PROTOCOL_VERSION, SCHEDULED_MARK, ClientCommand, Hello
from etabli.protocol.drivers import (
    CAPABILITIES,
    DEFAULT_AGENT,
    DEFAULT_TITLE,
    FIRST_CAPABILITIES,
    MOVES_TO,
    SPLIT_FROM,
    UNTOLD_CAPABILITIES,
)
from etabli.protocol.events import ServiceEvent
from etabli.protocol.patches import Patch
from etabli.protocol.replies.runs import Uploaded
from etabli.protocol.thread import Item

_UNIONS: dict[str, object] = {
    "Item": Item,
    "Patch": Patch,
    "ServiceEvent": ServiceEvent,
    "ClientCommand": ClientCommand,
}
_AGENT_TITLES = {name: agent.title for name, agent in KNOWN_AGENTS.items()}
_LIMITS = {name: value for name, value in vars(limits).items() if name.isupper()}
_CONSTANTS = {"PROTOCOL_VERSION": PROTOCOL_VERSION, "SCHEDULED_MARK": json.dumps(SCHEDULED_MARK)} | _LIMITS

# The browser already has types with these names.
_RENAMED = {
    "Error": "ErrorEvent",
    "Image": "ImageInfo",
    "ImageData": "StoredImage",
    "Notification": "NotificationEvent",
    "Request": "PendingRequest",
    "Set": "SetPatch",
    "Text": "TextItem",
}
_SCALARS = {
    inspect.AnyType: "unknown",
    inspect.BoolType: "boolean",
    inspect.BytesType: "string",
    inspect.FloatType: "number",
    inspect.IntType: "number",
    inspect.NoneType: "null",
    inspect.StrType: "string",
    inspect.UUIDType: "string",
}


class _Printer:
    def __init__(self) -> None:
        self.interfaces: dict[str, str] = {}

    def spell(self, type_: inspect.Type) -> str:
        match type_:
            case inspect.StructType():
                return self._interface(type_)
            case inspect.UnionType():
                return " | ".join(map(self.spell, type_.types))
            case inspect.LiteralType():
                return " | ".join(map(json.dumps, type_.values))
            case inspect.ListType() | inspect.VarTupleType():
                element = self.spell(type_.item_type)
                return f"({element})[]" if "|" in element else f"{element}[]"
            case inspect.DictType():
                return f"Record<string, {self.spell(type_.value_type)}>"
            case _:
                return _SCALARS[type(type_)]

    def _interface(self, struct: inspect.StructType) -> str:
        name = _RENAMED.get(struct.cls.__name__, struct.cls.__name__)
        omits_defaults = struct.cls.__struct_config__.omit_defaults or struct.cls is Hello
        lines = [f"{struct.tag_field}: {json.dumps(struct.tag)}"] if struct.tag_field else []
        for field in struct.fields:
            optional = "?" if omits_defaults and not field.required else ""
            lines.append(f"{field.encode_name}{optional}: {self.spell(field.type)}")
        members = "".join(f"  {line};\n" for line in lines)
        self.interfaces[name] = f"export interface {name} {{\n{members}}}"
        return name


def typescript() -> str:
    printer = _Printer()
    unions = [
        f"export type {name} = {printer.spell(inspect.type_info(each))};" for name, each in _UNIONS.items()
    ]
    replies = "".join(
        f"  {row.__struct_config__.tag}: {printer.spell(inspect.type_info(row.reply_type()))};\n"
        for row in COMMANDS
    )
    unions.append(f"export interface Replies {{\n{replies}}}")
    for struct in (Hello, Uploaded):
        printer.spell(inspect.type_info(struct))
    constants = "\n".join(f"export const {name} = {value};" for name, value in _CONSTANTS.items())
    constants += f"""
export const CAPABILITIES: Record<string, Run["capabilities"]> = {json.dumps(CAPABILITIES)};
export const FIRST_CAPABILITIES: typeof CAPABILITIES = {json.dumps(FIRST_CAPABILITIES)};
export const UNTOLD_CAPABILITIES: Run["capabilities"] = {json.dumps(UNTOLD_CAPABILITIES)};
export const SPLIT_FROM = {json.dumps(SPLIT_FROM)} as const;
export const DEFAULT_AGENT = {json.dumps(DEFAULT_AGENT)};
export const DEFAULT_TITLE = {json.dumps(DEFAULT_TITLE)};
export const AGENT_TITLES: Record<string, string> = {json.dumps(_AGENT_TITLES)};
export const MOVES_TO: Record<string, string> = {json.dumps(MOVES_TO)};"""
    header = "// Generated from protocol/ by `make types`. Do not edit."
    return "\n\n".join([header, constants, *printer.interfaces.values(), *unions]) + "\n"


if __name__ == "__main__":
    print(typescript(), end="")
