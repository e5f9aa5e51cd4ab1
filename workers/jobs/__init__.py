"""The process of a job: one write to a repository, which a person asked for."""
