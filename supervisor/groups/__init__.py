"""Several runs from one prompt: starting them, having one reviewed, and keeping one."""
