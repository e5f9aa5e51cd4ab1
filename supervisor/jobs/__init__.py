"""Jobs as the supervisor sees them: started, followed, stopped, and found again after a restart."""
