"""Imports the SDK without the packages behind its in-process MCP servers, which we never make.

Those packages take most of the import's time and memory, so hollow modules stand in for them. The MCP servers
in the user's settings are run by the CLI, and are not affected.
"""

import contextlib
import importlib
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType

_SDK = "claude_agent_sdk"
_UNUSED = ("mcp", "jsonschema")
# The SDK imports these only as it starts a CLI, which would have each worker load its own copy.
_DEFERRED = ("anyio._backends._trio", "anyio._core._subprocesses")


class _Hollow(ModuleType):
    def __getattr__(self, name: str) -> type:
        if name.startswith("__"):
            raise AttributeError(name)
        return type(name, (), {"__init_subclass__": lambda *_, **__: None})


class _HollowImporter:
    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self, is_package=True) if name.partition(".")[0] in _UNUSED else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return _Hollow(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        pass


def _forget(*packages: str) -> None:
    for name in [name for name in sys.modules if name.partition(".")[0] in packages]:
        del sys.modules[name]


def import_sdk() -> None:
    """Must run before any other import of the SDK. If it fails, the next import loads the SDK as usual."""
    importer = _HollowImporter()
    sys.meta_path.insert(0, importer)
    try:
        importlib.import_module(_SDK)
    except Exception:
        _forget(_SDK)
    finally:
        sys.meta_path.remove(importer)
        _forget(*_UNUSED)


def import_deferred() -> None:
    """Settles in the fork parent the imports that the SDK would otherwise make in each worker."""
    # None makes the import fail. The SDK wants it only to pass on a trace, and a worker has none.
    sys.modules.setdefault("opentelemetry", None)  # type: ignore[arg-type]
    for name in _DEFERRED:
        with contextlib.suppress(Exception):  # If the SDK needs it, its own import will give the error.
            importlib.import_module(name)
