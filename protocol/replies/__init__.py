"""What commands answer, by subject."""
