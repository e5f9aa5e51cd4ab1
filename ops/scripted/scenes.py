"""The demo's little project, and what its model does there."""

import json
from collections.abc import Callable
from pathlib import Path

from etabli.ops.scripted.script import Json, Step, Turn

Scene = Callable[[Turn], list[Step]]

_WORDS_PER_SECOND = 45

_PRICING = '''"""What an order costs."""

from decimal import ROUND_HALF_UP, Decimal

PRICES = {"baguette": Decimal("1.25"), "croissant": Decimal("1.35"), "tarte": Decimal("14.50")}
DOZEN_DISCOUNT = Decimal("0.10")


def to_cents(amount):
    return amount.quantize(Decimal("0.01"), ROUND_HALF_UP)


def line_total(product, quantity):
    amount = PRICES[product] * quantity
    if quantity > 12:
        amount *= 1 - DOZEN_DISCOUNT
    return to_cents(amount)


def total(order):
    return sum(line_total(product, quantity) for product, quantity in order.items())
'''

_TEST = """import unittest
from decimal import Decimal

from pricing import line_total


class DozenDiscount(unittest.TestCase):
    def test_starts_at_twelve(self):
        self.assertEqual(line_total("croissant", 11), Decimal("14.85"))
        self.assertEqual(line_total("croissant", 12), Decimal("14.58"))
"""

_EXPLANATION = """An order's total is the sum of its lines, and each line goes through three steps:

1. **Price** the product from `PRICES`, times its quantity.
2. **Discount** it by 10% for a dozen.
3. **Round** it to the cent, half up, *before* the lines are added.

| Order | Before | Charged |
|---|--:|--:|
| 2 baguettes | 2.50 | 2.50 |
| 13 croissants | 17.55 | 15.80 |

Amounts are `Decimal` from start to end, so no float can creep in:

```python
>>> total({"baguette": 2, "croissant": 13})
Decimal('18.30')
```"""


_BRIEF = (
    "Twelve croissants get no discount. Find where the rule is stated and where it is applied, and report "
    "how they differ. Change nothing."
)
_REWARDS = {
    "Percentage": 'return to_cents(total(order) * Decimal("0.95"))',
    "Free baguette": 'return total(order) - (PRICES["baguette"] if order.get("baguette") else 0)',
}
_LOYALTY = '''"""The loyalty card."""

from decimal import Decimal

from pricing import PRICES, to_cents, total

VISITS_NEEDED = {visits}


def total_with_card(order, visits):
    if visits % VISITS_NEEDED:
        return total(order)
    {reward}
'''


def write_project(home: Path) -> Path:
    project = home / "bakery"
    project.mkdir()
    (project / "pricing.py").write_text(_PRICING)
    (project / "README.md").write_text(
        "# Bakery\n\nPrices orders. Twelve or more of a product are 10% off.\n"
    )
    (project / "CLAUDE.md").write_text("# House rules\n\nMoney is always a Decimal, never a float.\n")
    (project / ".gitignore").write_text("__pycache__/\n")
    return project


def say(text: str, tool: str = "", input: Json | None = None, think: str = "") -> Step:
    return Step(think=think, text=text, tool=tool, input=input or {}, rate=_WORDS_PER_SECOND, sleep=0.3)


def _explain(turn: Turn) -> list[Step]:
    return [
        say("I'll start with the module itself.", "Read", {"file_path": f"{turn.folder}/pricing.py"}),
        say(_EXPLANATION),
    ]


def _fix(turn: Turn) -> list[Step]:
    pricing = f"{turn.folder}/pricing.py"
    before = (
        "    amount = PRICES[product] * quantity\n    if quantity > 12:\n        amount *= 1 - DOZEN_DISCOUNT"
    )
    return [
        say(
            "I'll have an agent compare the rule with the code. Unfold its card to follow its track.",
            "Agent",
            {
                "description": "Trace the dozen discount",
                "subagent_type": "Explore",
                "prompt": _BRIEF,
                "run_in_background": False,
            },
            think="Only exactly twelve goes wrong, so I suspect a comparison that is off by one.",
        ),
        say("It points at `line_total`. Let me see for myself.", "Read", {"file_path": pricing}),
        say(
            "Found it. The README promises the discount from **twelve**, but `line_total` compares with `>`, "
            "so it starts at thirteen. One character fixes it.",
            "Edit",
            {"file_path": pricing, "old_string": before, "new_string": before.replace(">", ">=")},
        ),
        say(
            "Now a test on both sides of that boundary.",
            "Write",
            {"file_path": f"{turn.folder}/test_pricing.py", "content": _TEST},
        ),
        say(
            "And a run to confirm it.",
            "Bash",
            {"command": "python3 -m unittest -v", "description": "Run the tests"},
        ),
        say("Twelve croissants now cost **14.58** instead of 16.20, and `test_pricing.py` guards it."),
    ]


def _investigate(turn: Turn) -> list[Step]:
    return [
        say("First, the rule as it is stated.", "Read", {"file_path": f"{turn.folder}/README.md"}),
        say("Then where it is applied.", "Bash", {"command": "grep -n -B1 DOZEN_DISCOUNT pricing.py"}),
        say(
            "`README.md` gives the discount from **twelve** on. `line_total` in `pricing.py` tests "
            "`quantity > 12`, so it starts at thirteen."
        ),
    ]


def _option(label: str, description: str, preview: str = "") -> Json:
    return {"label": label, "description": description} | ({"preview": preview} if preview else {})


_QUESTIONS = [
    {
        "header": "Reward",
        "question": "What does a full card earn?",
        "multiSelect": False,
        "options": [
            _option(
                "Percentage",
                "5% off the whole order",
                "2 baguettes    2.50\nLoyalty       -0.12\nTotal          2.38",
            ),
            _option(
                "Free baguette",
                "One, if the order has any",
                "2 baguettes    2.50\nOne on us     -1.25\nTotal          1.25",
            ),
        ],
    },
    {
        "header": "Visits",
        "question": "How many visits fill a card?",
        "multiSelect": False,
        "options": [_option("Five", "About a week, for a regular"), _option("Ten", "The usual paper card")],
    },
]


def _add_loyalty(turn: Turn) -> list[Step]:
    answers = json.dumps(turn.results)
    reward = "Free baguette" if "Free baguette" in answers else "Percentage"
    visits = 5 if "Five" in answers else 10
    module = {
        "file_path": f"{turn.folder}/loyalty.py",
        "content": _LOYALTY.format(visits=visits, reward=_REWARDS[reward]),
    }
    return [
        say("Two choices are yours to make.", "AskUserQuestion", {"questions": _QUESTIONS}),
        say(f"**{reward}** every **{visits} visits**, then. It gets a module of its own.", "Write", module),
        say(
            "`total_with_card(order, visits)` is in `loyalty.py`. Orders without a card are priced as before."
        ),
    ]


SUGGESTED: dict[str, Scene] = {
    "Read pricing.py and explain how a total is computed": _explain,
    "Twelve croissants get no discount. Have an agent find out why, then fix it": _fix,
    "Add a loyalty card. Ask me how it should work": _add_loyalty,
}
OF_SUBAGENTS: dict[str, Scene] = {_BRIEF: _investigate}
