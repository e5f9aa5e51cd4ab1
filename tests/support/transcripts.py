"""Small transcripts, row by row."""

import contextlib
import json

SESSION = "5e551011-0000-4000-8000-000000000001"


def row(type, uuid, parent, **fields):
    return {"type": type, "uuid": uuid, "parentUuid": parent, "sessionId": SESSION, "cwd": "/work", **fields}


def user(uuid, parent, content, **fields):
    return row("user", uuid, parent, message={"role": "user", "content": content}, **fields)


def assistant(uuid, parent, block, message=None, tokens=1, model=None, usage=(), **fields):
    block = {"type": "text", "text": block} if isinstance(block, str) else block
    body = {
        "id": message or f"msg-{uuid}",
        "role": "assistant",
        "content": [block],
        "model": model,
        "usage": {"output_tokens": tokens, **dict(usage)},
    }
    return row("assistant", uuid, parent, message=body, **fields)


def call(id, name="Read", **input):
    return {"type": "tool_use", "id": id, "name": name, "input": input}


def result(uuid, parent, id, content="ok", **fields):
    return user(uuid, parent, [{"type": "tool_result", "tool_use_id": id, "content": content}], **fields)


def chat(turns, **fields):
    for n in range(turns):
        yield user(f"u{n}", f"a{n - 1}" if n else None, f"Question {n}", **fields)
        yield assistant(f"a{n}", f"u{n}", f"Answer {n}", **fields)


def encode(rows):
    lines = (
        each if isinstance(each, bytes) else json.dumps(each, ensure_ascii=False).encode() for each in rows
    )
    return b"".join(line + b"\n" for line in lines)


def store(instance, rows, session=SESSION, folder="stored"):
    """Puts a transcript where Claude Code keeps them."""
    path = instance.folder(f".claude/projects/{folder}") / f"{session}.jsonl"
    path.write_bytes(encode(rows))
    return path


def stored_prompts(instance, pattern):
    """The ids of the user's rows, in the transcripts whose `project/session` matches."""
    ids = []
    for file in instance.claude.glob(f"projects/{pattern}.jsonl"):
        for line in file.read_bytes().split(b"\n"):
            with contextlib.suppress(ValueError):  # A kill can tear a line.
                if b'"type":"user"' in line and (row := json.loads(line))["type"] == "user":
                    ids.append(row["uuid"])
    return ids
