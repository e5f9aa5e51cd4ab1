"""The processes that the supervisor starts: one for each run, and one that reads history."""
