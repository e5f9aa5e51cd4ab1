"""Chooses the driver through which the helpers read stored sessions."""

from etabli.workers.drivers.claude.history import ClaudeReader
from etabli.workers.drivers.stored import SessionReader

reader: SessionReader = ClaudeReader()
