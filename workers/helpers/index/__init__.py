"""A cache of all the machine's transcripts, in SQLite, for listing, searching and accounting."""
