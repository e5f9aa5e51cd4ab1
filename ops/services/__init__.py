"""Starting the service: under systemd or launchd, detached, or in place of another; and opening its page."""
