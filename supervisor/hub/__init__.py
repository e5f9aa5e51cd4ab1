"""What a service does for all its machines together: one listing, held messages, notifications, places."""
