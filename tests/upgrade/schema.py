"""Flattens a message type into statements that two versions can compare.

As a script, under the release's Python, it prints those of each MODULE:NAME in its arguments.
"""

import json
import pkgutil
import sys

from msgspec import inspect

_BOUNDS = ("ge", "le", "min_length", "max_length")


def describe(message_type):
    """`shapes` says what can be at each path, `required` what must be, and `bounds` within which limits."""
    schema = {"shapes": [], "required": [], "bounds": {}}
    _visit(inspect.type_info(message_type), "", schema)
    return schema


def _visit(type_, path, schema):
    match type_:
        case inspect.UnionType():
            for member in type_.types:
                _visit(member, path, schema)
        case inspect.LiteralType():
            schema["shapes"] += [f"{path} = {value}" for value in type_.values]
        case inspect.StructType():
            _visit_struct(type_, path, schema)
        case inspect.ListType() | inspect.VarTupleType():
            _visit(type_.item_type, f"{path}[]", schema)
        case inspect.DictType():
            _visit(type_.key_type, f"{path}{{key}}", schema)
            _visit(type_.value_type, f"{path}{{}}", schema)
        case _:
            shape = f"{path}: {type(type_).__name__}"
            schema["shapes"].append(shape)
            for bound in _BOUNDS:
                if (limit := getattr(type_, bound, None)) is not None:
                    schema["bounds"][f"{shape} {bound}"] = limit


def _visit_struct(struct, path, schema):
    """The name of its class is on no wire, so only its tag is in the path."""
    if struct.tag_field:
        path += f"<{struct.tag_field}={struct.tag}>"
    schema["shapes"].append(path)
    for field in struct.fields:
        if field.required:
            schema["required"].append(f"{path}.{field.encode_name}")
        _visit(field.type, f"{path}.{field.encode_name}", schema)


if __name__ == "__main__":
    json.dump({name: describe(pkgutil.resolve_name(name)) for name in sys.argv[1:]}, sys.stdout)
