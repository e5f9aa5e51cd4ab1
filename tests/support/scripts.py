"""Prompts for the scripted model."""

import json


def script(*steps):
    return "SCRIPT " + json.dumps(steps)


def tool(name, **input):
    return {"tool": name, "input": input}


def bash(command, **input):
    return tool("Bash", command=command, **input)


def write(path, content="written\n"):
    return tool("Write", file_path=str(path), content=content)


def agent(*steps, description="Look around"):
    return tool("Agent", description=description, subagent_type="general-purpose", prompt=script(*steps))


def question(text, header, *labels, several=False):
    options = [{"label": label, "description": f"About {label}"} for label in labels]
    return {"question": text, "header": header, "multiSelect": several, "options": options}


ENDLESS = {"stream": 100_000, "rate": 50}


def gate(name):
    """A command that waits until the test makes a file."""
    return f"until [ -e {name} ]; do sleep 0.05; done"


def hook(event, command):
    return {event: [{"hooks": [{"type": "command", "command": command}]}]}


ALLOW_BASH = {"permissions": {"allow": ["Bash"]}}
