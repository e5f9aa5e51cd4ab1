"""What the two kinds of run have in common."""
