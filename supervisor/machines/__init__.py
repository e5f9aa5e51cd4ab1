"""The link to each other machine: making it, keeping it and opening channels on it. `hub` is its user."""
