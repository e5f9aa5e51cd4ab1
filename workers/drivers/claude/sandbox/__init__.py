"""Keeps a run in Claude Code's own sandbox, and closes the ways around it."""
