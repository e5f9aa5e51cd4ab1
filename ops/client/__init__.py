"""How the `etabli` command talks to the service."""
