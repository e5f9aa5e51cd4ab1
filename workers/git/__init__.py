"""What git knows of a run's folder."""
