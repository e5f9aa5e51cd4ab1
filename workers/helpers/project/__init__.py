"""The process that reads project folders, apart from the supervisor and from every run."""
