"""Makes imports cheaper, since they are most of a process's start and most of its memory."""

import contextlib
import gc
import importlib
import sys
from collections.abc import Iterator
from types import ModuleType
from typing import Any

# These are made to look absent. Libraries would import them, for coloured tracebacks and green threads.
_HIDDEN = ("rich", "greenlet")


class _Deferred(ModuleType):
    """Stands for a module, and imports it once something in it is needed.

    `importlib.util.LazyLoader` cannot do this in Python 3.11, where any `import` of its module loads it.
    """

    def __getattr__(self, name: str) -> Any:
        self.withdraw()
        return getattr(importlib.import_module(self.__name__), name)

    def install(self) -> None:
        sys.modules[self.__name__] = self
        package, _, name = self.__name__.rpartition(".")
        if package:
            setattr(importlib.import_module(package), name, self)

    def withdraw(self) -> None:
        if sys.modules.get(self.__name__) is self:
            del sys.modules[self.__name__]


class _DeferredMetadata(_Deferred):
    __path__ = []  # noqa: RUF012 # `from … import` reads this, which would load the module.

    def version(self, distribution: str) -> str:
        """trio-websocket asks for trio's version as it is imported. The real lookup loads 30 modules."""
        if distribution == "trio" and "trio" in sys.modules:
            return str(sys.modules["trio"].__version__)
        return str(self.__getattr__("version")(distribution))


@contextlib.contextmanager
def quick_imports(*deferred: str) -> Iterator[None]:
    """Keeps the garbage collector off the objects that imports make, which are never freed.

    Within it, `import NAME` of a `deferred` module costs nothing, and its first use pays instead.
    """
    for name in _HIDDEN:
        sys.modules.setdefault(name, None)  # type: ignore[arg-type]
    stand_ins = [
        (_DeferredMetadata if name == "importlib.metadata" else _Deferred)(name)
        for name in deferred
        if name not in sys.modules
    ]
    gc.disable()
    try:
        for each in stand_ins:
            each.install()
        yield
    finally:
        for each in stand_ins:
            each.withdraw()
        gc.freeze()
        gc.enable()
