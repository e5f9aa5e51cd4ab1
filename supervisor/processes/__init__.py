"""Spawn, attach, list and kill. Nothing else in the supervisor acts on a pid."""
