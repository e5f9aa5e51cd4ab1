"""What `make types` writes from protocol/."""
