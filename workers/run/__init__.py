"""A live run of any agent: its queue, requests and record, and the pipes that publish it."""
