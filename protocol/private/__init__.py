"""What only the supervisor and its workers share. No client sees it."""
