"""What a project's files change or run. All that is not known to be harmless counts."""
