"""The service's own settings, as the page shows them."""

from msgspec import Struct


class ServiceSettings(Struct, frozen=True, kw_only=True):
    file: str
    max_sessions: int
    idle_timeout: float
    request_timeout: float
    continue_after_limit: bool = False
    # The keys that a flag of the service sets. Writing one changes the file, and not what is in force.
    overridden: tuple[str, ...] = ()
