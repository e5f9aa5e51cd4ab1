"""The driver's structs, and what it sends, against the schema that the protocol publishes."""

import json

import msgspec
import pytest
from jsonschema import Draft202012Validator
from msgspec import inspect

from etabli.protocol import commands
from etabli.workers.drivers.acp import schema
from tests.acp.hosting import PICTURE
from tests.support.agents import PROGRAMS
from tests.support.fake_agent import call, do

PUBLISHED = PROGRAMS.parent / "@agentclientprotocol" / "sdk" / "schema" / "v1"
STABLE, UNSTABLE = (
    json.loads((PUBLISHED / name).read_text())["$defs"] for name in ("schema.json", "schema.unstable.json")
)

# Gemini CLI still speaks this draft, which the schema has dropped.
DRAFT = {"ModelInfo", "SessionModelState", "SetSessionModelRequest"}
NOT_STABLE = {"LoadSessionResponse.models", "NewSessionResponse.models"}
# A turn's tokens are only in the unstable schema.
DEFINITIONS = STABLE | {name: UNSTABLE[name] for name in ("Usage", "PromptResponse")}
ALSO = {
    "SelectChoice": ["SessionConfigSelectOption", "SessionConfigSelectGroup"],
    "CancelledPermissionOutcome": ["RequestPermissionOutcome"],
    "TextResourceContents": ["EmbeddedResourceResource"],
}
JSON_TYPES = {
    inspect.StrType: "string",
    inspect.IntType: "integer",
    inspect.FloatType: "number",
    inspect.BoolType: "boolean",
    inspect.ListType: "array",
    inspect.VarTupleType: "array",
    inspect.DictType: "object",
    inspect.StructType: "object",
}
STRUCTS = [
    each
    for name, each in vars(schema).items()
    if isinstance(each, type) and each.__module__ == schema.__name__ and name[0] != "_" and name not in DRAFT
]


def forms(node):
    """A node of the schema, and all that it refers to or is made of."""
    yield node
    if "$ref" in node:
        yield from forms(DEFINITIONS[node["$ref"].rpartition("/")[2]])
    for part in (*node.get("allOf", ()), *node.get("anyOf", ()), *node.get("oneOf", ())):
        yield from forms(part)


def types_of(nodes):
    told = [each.get("type", []) for node in nodes for each in forms(node)]
    return {name for each in told for name in ([each] if isinstance(each, str) else each)} - {"null"}


@pytest.mark.parametrize("struct", STRUCTS, ids=lambda each: each.__name__)
def test_each_field_has_its_published_name_and_type_and_is_needed_only_if_it_is_required(struct):
    nodes = [
        form for name in ALSO.get(struct.__name__, [struct.__name__]) for form in forms(DEFINITIONS[name])
    ]
    required = {name for node in nodes for name in node.get("required", ())}
    for field in inspect.type_info(struct).fields:
        if f"{struct.__name__}.{field.name}" in NOT_STABLE:
            continue
        published = [
            node["properties"][field.encode_name]
            for node in nodes
            if field.encode_name in node.get("properties", {})
        ]
        ours = {JSON_TYPES.get(type(each)) for each in getattr(field.type, "types", [field.type])} - {None}
        # The driver sets no option that is a boolean.
        theirs = types_of(published) - (
            {"boolean"} if struct is schema.SetSessionConfigOptionRequest else set()
        )
        assert (field.name, ours) == (field.name, theirs)
        assert not field.required or field.encode_name in required


def test_every_published_kind_of_update_and_of_content_is_accounted_for():
    kinds = {each["properties"]["sessionUpdate"]["const"]: each for each in STABLE["SessionUpdate"]["oneOf"]}
    assert kinds.keys() == schema.UPDATES.keys()
    for kind, struct in schema.UPDATES.items():
        published = kinds[kind]["allOf"][0]["$ref"].rpartition("/")[2]
        assert isinstance(struct, str) or struct.__name__ in (published, f"{published}Update")
    blocks = {each["properties"]["type"]["const"] for each in STABLE["ContentBlock"]["oneOf"]}
    assert blocks == {each.tag for each in inspect.type_info(schema.ContentBlock).types}


async def test_all_that_the_driver_sends_is_valid(fake, mock_clock):
    able = {
        "promptCapabilities": {"image": True},
        "sessionCapabilities": {"resume": {}, "additionalDirectories": {}},
    }
    settings = {
        "answers": {"initialize": {"agentCapabilities": able}},
        "choices": {"extra_folders": ("/more",)},
    }
    async with fake(**settings) as first:
        prompt = await first.send(do({"ask": [call("1", "ls")]}, {"ask": [call("2", "pwd")]}), (PICTURE,))
        await first.answer("allow")
        await first.until(lambda: first.state.requests)
        await first.call(commands.Interrupt)
        await first.finish(prompt)
        await first.call(commands.SetModel, "large")
    async with fake(resume=first.state.run.session, **settings) as second:
        await second.turn("again")
    by_method = {
        each["x-method"]: name
        for name, each in STABLE.items()
        if "x-method" in each and not name.endswith("Response")
    }
    checked = set()
    for message in first.heard + second.heard:
        name = by_method[message["method"]] if "method" in message else "RequestPermissionResponse"
        body = message.get("params") or message["result"]
        Draft202012Validator({"$ref": f"#/$defs/{name}", "$defs": STABLE}).validate(body)
        assert message["jsonrpc"] == "2.0"
        checked.add(name)
    assert checked == {
        "InitializeRequest",
        "NewSessionRequest",
        "ResumeSessionRequest",
        "PromptRequest",
        "SetSessionConfigOptionRequest",
        "RequestPermissionResponse",
        "CancelNotification",
    }
    assert second.params("session/resume")[0]["additionalDirectories"] == ["/more"]


def test_a_bad_optional_field_or_element_is_left_out_and_a_bad_required_field_is_not():
    listed = [{"name": 1}, {"name": "tidy", "input": {"hint": 2}}, None]
    read = schema.read(schema.AvailableCommandsUpdate, {"availableCommands": listed})
    assert read.available_commands == [schema.AvailableCommand("tidy")]
    with pytest.raises(msgspec.ValidationError):
        schema.read(schema.UsageUpdate, {"used": "many", "size": 1})
