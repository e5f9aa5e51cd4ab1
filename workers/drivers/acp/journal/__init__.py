"""The transcript of a session whose agent keeps none that we can read. It lies in our state folder."""
