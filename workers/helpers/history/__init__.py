"""The helper that reads stored sessions, so that the supervisor never does."""
