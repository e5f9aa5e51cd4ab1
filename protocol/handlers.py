"""Joins each row of the table of commands to the method that carries it out."""

from collections.abc import Awaitable, Callable
from types import FunctionType
from typing import Any, Protocol, TypeAlias, TypeVar

import msgspec

from etabli.protocol.commands import ClientCommand, Command

_Row = TypeVar("_Row", covariant=True)
_Reply = TypeVar("_Reply", covariant=True)

# A reply, or what to await to get it. `Raw` is a reply that another process has already encoded.
Result: TypeAlias = _Reply | msgspec.Raw | Awaitable[_Reply | msgspec.Raw]
_Method = Callable[[Any, _Row], Result[_Reply]] | Callable[[Any, _Row, Any], Result[_Reply]]

decode_command: Callable[[bytes | str], Command[Any]] = msgspec.json.Decoder(ClientCommand).decode


class _Typed(Protocol[_Row, _Reply]):
    def _types(self) -> tuple[_Row, _Reply]: ...


def handles(row: type[_Typed[_Row, _Reply]]) -> Callable[[_Method[_Row, _Reply]], Any]:
    """Marks a method as a row's handler. The type checker holds it to that row's command and reply.

    The method takes the command and, if it needs it, the caller's context. A plain method takes effect at
    once, so in the order the commands came, and may return an awaitable for what remains to be waited for.
    Given an owner's class, the method handles all its rows that have no handler of their own.
    """

    def mark(method: Any) -> Any:
        method.rows = (*getattr(method, "rows", ()), row)
        return method

    return mark


def _methods_of(kind: type) -> dict[str, FunctionType]:
    members = {name: member for base in kind.__mro__[-2::-1] for name, member in vars(base).items()}
    return {name: member for name, member in members.items() if isinstance(member, FunctionType)}


class Handlers:
    """The marked methods of some objects, by the command that each handles."""

    def __init__(self, *objects: object) -> None:
        self.methods: dict[type, Callable[..., Any]] = {}
        for each in objects:
            for name, method in _methods_of(type(each)).items():
                for row in getattr(method, "rows", ()):
                    if row in self.methods:
                        raise TypeError(f"{row.__name__} has two handlers")
                    self.methods[row] = getattr(each, name)

    def call(self, command: Command[_Reply], context: object = None) -> Result[_Reply]:
        method = next(self.methods[row] for row in type(command).__mro__ if row in self.methods)
        takes_context = method.__code__.co_argcount == 3
        result: Result[_Reply] = method(command, context) if takes_context else method(command)
        return result
