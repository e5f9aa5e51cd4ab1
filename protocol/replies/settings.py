"""The service's own settings, as the page shows them."""

from msgspec import Struct


class ServiceSettings(Struct, frozen=True, kw_only=True):
    file: str
    max_sessions: int
    idle_timeout: float
    request_timeout: float
