"""Turns the service's JSON into the protocol's types, whichever version the service is.

A later service may add states, codes and kinds of item. `msgspec.convert` would refuse the whole reply for
one of them. Here an unknown word is kept as it is, and an item of an unknown kind is left out.
"""

import base64
import functools
from collections.abc import Callable
from typing import Any, TypeVar

from msgspec import inspect

_Value = TypeVar("_Value")
_type_info: Callable[[Any], inspect.Type] = functools.cache(inspect.type_info)


def convert(value: Any, type_: type[_Value]) -> _Value:
    converted: _Value = _convert(value, _type_info(type_))
    return converted


def _convert(value: Any, type_: inspect.Type) -> Any:
    match type_:
        case _ if value is None:
            return None
        case inspect.StructType() if type_.tag_field and value[type_.tag_field] != type_.tag:
            return None
        case inspect.StructType():
            given = (each for each in type_.fields if each.encode_name in value)
            return type_.cls(**{each.name: _convert(value[each.encode_name], each.type) for each in given})
        case inspect.UnionType():
            attempts = (_convert(value, each) for each in type_.types if each != inspect.NoneType())
            return next((each for each in attempts if each is not None), None)
        case inspect.ListType() | inspect.VarTupleType():
            members = [member for each in value if (member := _convert(each, type_.item_type)) is not None]
            return members if isinstance(type_, inspect.ListType) else tuple(members)
        case inspect.BytesType():
            return base64.b64decode(value)
    return value
