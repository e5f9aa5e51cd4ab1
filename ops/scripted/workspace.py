"""The work that the demo's list opens on: twelve runs in three repositories, each left in its own state."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from etabli.ops.scripted.script import Step

# What is done to a run once its steps have gone as far as they go by themselves.
Fate = Literal["stays", "sleeps", "sleeps_read", "dies"]


class Piece(NamedTuple):
    """A piece of work, of which the demo stages one run."""

    repository: str
    prompt: str
    # Makes the model's steps, given the run's folder.
    steps: Callable[[str], list[Step]]
    fate: Fate
    # If it has a cron line, its run is a firing of that schedule.
    cron: str = ""


FILES = {
    "timetable": {
        "README.md": "# Timetable\n\nTells the next trains from a station.\n",
        "departures.py": (
            '"""The next trains from a station."""\n\n\n'
            "def next_trains(trains, now, count=3):\n"
            "    later = [train for train in trains if train.leaves > now]\n"
            "    return sorted(later, key=lambda train: train.leaves)[:count]\n"
        ),
        "soak.py": (
            '"""Asks for departures over and over."""\n\nimport time\n\n'
            'for minute in range(1, 9):\n    time.sleep(60)\n    print(f"minute {minute}: no slow answer")\n'
        ),
    },
    "garden-site": {
        "index.html": "<!doctype html>\n<title>Allotments</title>\n"
        '<img src="beds.jpg">\n<h1>Our allotments</h1>\n',
        "style.css": "body {\n  background: #fff;\n  color: #222;\n}\n",
        "check_links.py": '"""Follows each link, politely."""\n\n'
        'import time\n\ntime.sleep(420)\nprint("212 links")\n',
    },
}
# The demo's settings allow these, so that two runs are at work for some minutes.
LONG_COMMANDS = ("python3 soak.py", "python3 check_links.py")


def _read(folder: str, name: str, text: str = "") -> Step:
    return Step(text=text, tool="Read", input={"file_path": f"{folder}/{name}"})


def _edit(folder: str, name: str, old: str, new: str, text: str) -> Step:
    return Step(
        text=text, tool="Edit", input={"file_path": f"{folder}/{name}", "old_string": old, "new_string": new}
    )


def _write(folder: str, name: str, content: str, text: str) -> Step:
    return Step(text=text, tool="Write", input={"file_path": f"{folder}/{name}", "content": content})


def _run(command: str, text: str) -> Step:
    patience = {"timeout": 600_000} if command in LONG_COMMANDS else {}
    return Step(text=text, tool="Bash", input={"command": command, **patience})


_DARK = (
    "@media (prefers-color-scheme: dark) {\n  body {\n    background: #171a17;\n    color: #e4e8e2;\n  }\n}\n"
)
_RECEIPT = (
    '"""An order, as it is printed at the till."""\n\nfrom pricing import line_total, total\n\n\n'
    "def receipt(order):\n"
    '    lines = [f"{n:>3} {name:<12}{line_total(name, n):>8}" for name, n in order.items()]\n'
    '    return "\\n".join([*lines, f"{total(order):>24}"])\n'
)

PIECES = (
    Piece(
        "bakery",
        "List the products and their prices in the README",
        lambda folder: [
            _read(folder, "pricing.py"),
            _read(folder, "README.md"),
            _edit(
                folder,
                "README.md",
                "10% off.\n",
                "10% off.\n\n| Product | Price |\n|---|--:|\n"
                "| Baguette | 1.25 |\n| Croissant | 1.35 |\n| Tarte | 14.50 |\n",
                "There are three products. A table suits them.",
            ),
            Step(text="The README now lists the three products, with the prices of `pricing.py`."),
        ],
        "sleeps_read",
    ),
    Piece(
        "timetable",
        "Why does a train that leaves this very minute not show?",
        lambda folder: [
            _read(folder, "departures.py"),
            Step(text="`next_trains` keeps a train only if `leaves > now`, so it goes as its minute begins."),
        ],
        "sleeps_read",
    ),
    Piece(
        "garden-site",
        "Move the pages to a static site generator",
        lambda folder: [
            _read(folder, "index.html"),
            _run("mkdir -p content && git rm --cached index.html", ""),
        ],
        "sleeps",
    ),
    Piece(
        "timetable",
        "Import the winter timetable",
        lambda folder: [
            _read(folder, "departures.py"),
            _run("python3 -m venv .venv", "First, an environment."),
        ],
        "dies",
    ),
    Piece(
        "garden-site",
        "Translate the whole site into French",
        lambda folder: [_read(folder, "index.html", "I'll begin with the home page."), Step(limit=2 * 3600)],
        "sleeps",
    ),
    Piece(
        "bakery",
        "Print a receipt for an order",
        lambda folder: [
            _read(folder, "pricing.py"),
            _read(folder, "CLAUDE.md"),
            _write(folder, "receipt.py", _RECEIPT, "It needs only the two totals that exist."),
            Step(text="`receipt(order)` gives one line for each product, then the total, in 24 columns."),
        ],
        "sleeps",
    ),
    Piece(
        "garden-site",
        "Add a dark theme",
        lambda folder: [
            _read(folder, "style.css"),
            _edit(
                folder,
                "style.css",
                "#222;\n}\n",
                f"#222;\n}}\n\n{_DARK}",
                "It can follow the system's choice.",
            ),
            Step(text="The site now turns dark with the visitor's system."),
        ],
        "sleeps",
    ),
    Piece(
        "timetable",
        "Show cancelled trains",
        lambda folder: [
            _read(folder, "departures.py"),
            Step(text="Only three trains are shown. Should a cancelled one take one of those three places?"),
        ],
        "sleeps",
    ),
    Piece(
        "bakery",
        "Tag this as version 1.0",
        lambda _: [
            _run("git tag v1.0", "The tree is clean, so I can tag it."),
            Step(text="Tagged as `v1.0`."),
        ],
        "stays",
    ),
    Piece(
        "garden-site",
        "Describe the photographs for screen readers",
        lambda folder: [
            _read(folder, "index.html"),
            _edit(
                folder, "index.html", '.jpg">', '.jpg" alt="Raised beds of leeks">', "One has no description."
            ),
            _run("git add index.html", "I'll stage it."),
            Step(text="The photograph has its description, and the change is staged."),
        ],
        "stays",
    ),
    Piece(
        "timetable",
        "Find out why departures get slow after an hour",
        lambda folder: [
            _read(folder, "departures.py"),
            _run(LONG_COMMANDS[0], "Nothing here keeps state, so I'll try to make it happen."),
            Step(text="Eight minutes of requests brought no slow answer. The cause is outside this module."),
        ],
        "stays",
    ),
    Piece(
        "garden-site",
        "Check every link on the site",
        lambda _: [_run(LONG_COMMANDS[1], "This takes some minutes."), Step(text="All 212 links work.")],
        "stays",
        cron="0 3 * * 0",
    ),
)

# A schedule that has not fired yet.
UNFIRED = Piece(
    "timetable",
    "Sum up the commits since the last working day",
    lambda _: [
        _run("git log --oneline --since=3.days", "I'll read the log."),
        Step(text="There is one commit, which starts the project. Nothing needs a second look."),
    ],
    "stays",
    cron="30 8 * * 1-5",
)
