"""Tells a person who is not looking that a run waits, has finished or has failed."""
