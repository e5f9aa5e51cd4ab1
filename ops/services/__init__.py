"""Établi under the service manager of the system: systemd on Linux, launchd on macOS."""
