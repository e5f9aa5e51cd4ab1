"""The worker that reads transcripts, so that the supervisor never does."""
