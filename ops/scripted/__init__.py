"""A local model that plays scripts, so that the demo and the tests can run real agents with no account."""
