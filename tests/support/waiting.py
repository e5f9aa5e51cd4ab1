import time

# Generous on purpose: it only bounds a failure, and no test measures speed with it.
PATIENCE = 30


def until(probe, what=None, patience=PATIENCE):
    """The first true value of `probe`."""
    deadline = time.monotonic() + patience
    while not (value := probe()):
        assert time.monotonic() < deadline, f"never happened: {what() if callable(what) else what or probe}"
        time.sleep(0.02)
    return value
