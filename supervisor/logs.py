"""Logs one line for each event on stderr, with the time or, for the journal, a priority."""

import os
import sys

import structlog
from structlog.typing import EventDict, WrappedLogger

from etabli.protocol.private.disk import lossy

_SYSLOG_PRIORITIES = {"debug": 7, "info": 6, "warning": 4}


def _stderr_is_journal() -> bool:
    status = os.fstat(sys.stderr.fileno())
    return os.environ.get("JOURNAL_STREAM") == f"{status.st_dev}:{status.st_ino}"


def _without_empty_fields(_: WrappedLogger, __: str, event: EventDict) -> EventDict:
    return {key: value for key, value in event.items() if value is not None}


def configure_logs(*, only_trouble: bool = False) -> None:
    # A closed terminal or a full disk is no reason to stop serving.
    sys.stdout, sys.stderr = lossy(sys.stdout.fileno()), lossy(sys.stderr.fileno())
    journal = _stderr_is_journal()
    render = structlog.processors.LogfmtRenderer(key_order=["time", "level", "event"], drop_missing=True)

    def write(logger: WrappedLogger, level: str, event: EventDict) -> EventDict:
        if only_trouble and level in ("debug", "info"):
            raise structlog.DropEvent
        # The journal keeps the time itself, and reads the level from a prefix.
        prefix = f"<{_SYSLOG_PRIORITIES.get(level, 3)}>" if journal else ""
        sys.stderr.write(f"{prefix}{render(logger, level, event)}\n")
        raise structlog.DropEvent

    stamps: list[structlog.typing.Processor] = [
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper("iso", utc=False, key="time"),
    ]
    structlog.configure(
        processors=[
            *([] if journal else stamps),
            structlog.processors.format_exc_info,
            _without_empty_fields,
            write,
        ]
    )


def silence_logs() -> None:
    """For a command that borrows the supervisor's code, and has an output of its own."""
    structlog.configure(logger_factory=structlog.ReturnLoggerFactory())
