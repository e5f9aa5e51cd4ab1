"""What the person has typed in the CLI and not sent, so that it outlasts the run."""
