"""What each command of a signed-in client does."""
