"""Each makes a file with the folders above it, and gives its path."""


def put(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def link(path, target):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.symlink_to(target)
    return path


def executable(path, script):
    put(path, f"#!/bin/sh\n{script}\n").chmod(0o755)
    return path
