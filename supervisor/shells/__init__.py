"""The person's own shells, each in a host process beside the workers."""
