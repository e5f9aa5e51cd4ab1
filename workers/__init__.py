"""The processes that the supervisor starts: a worker for each run, and the helpers."""
