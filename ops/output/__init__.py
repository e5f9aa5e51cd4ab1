"""What the `etabli` command prints for people."""
