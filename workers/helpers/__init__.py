"""The processes that read history and project folders, so that the supervisor never does."""
