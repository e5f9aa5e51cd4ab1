"""The two scenes of docs/tutorial.md: a change with a flaw in it, and the mending of that flaw."""

import json

from etabli.ops.scripted.scenes import say
from etabli.ops.scripted.script import Step, Turn

PROMPT = "Add a delivery fee of 2.90, free from 20.00"
# The line that the reader comments on.
FLAW = "DELIVERY_FEE = Decimal(2.90)"

_MENDED = 'DELIVERY_FEE = Decimal("2.90")'
_LAST_LINE = "    return sum(line_total(product, quantity) for product, quantity in order.items())"
_ADDITION = f"""


{FLAW}
FREE_DELIVERY_FROM = Decimal("20.00")


def total_with_delivery(order):
    amount = total(order)
    if amount < FREE_DELIVERY_FROM:
        amount += DELIVERY_FEE
    return to_cents(amount)"""
_CHECK = """python3 -c 'from pricing import total_with_delivery as price
print("1 tarte:", price({"tarte": 1}))
print("2 tartes:", price({"tarte": 2}))'"""


def _has_read(turn: Turn, text: str) -> bool | None:
    """Whether the file that a scene reads first holds the text. None at any other step."""
    return text in json.dumps(turn.results) if turn.steps_taken == 1 else None


def add_delivery(turn: Turn) -> list[Step]:
    pricing = f"{turn.folder}/pricing.py"
    if _has_read(turn, "DELIVERY_FEE"):
        return [say("`pricing.py` already has a delivery fee, so there is nothing to add.")]
    return [
        say("I'll see how an order is priced today.", "Read", {"file_path": pricing}),
        say(
            "`total` adds up the lines of an order. I'll leave it as it is, and add the fee on top of it.",
            "Edit",
            {"file_path": pricing, "old_string": _LAST_LINE, "new_string": _LAST_LINE + _ADDITION},
        ),
        say(
            "Now I'll try one order under 20.00, and one over.",
            "Bash",
            {"command": _CHECK, "description": "Price two orders"},
        ),
        say(
            "`total_with_delivery(order)` is in `pricing.py`. One tarte costs **17.40** with its delivery, "
            "and two cost **29.00**, delivered free."
        ),
    ]


def mend_delivery(turn: Turn) -> list[Step]:
    pricing = f"{turn.folder}/pricing.py"
    if _has_read(turn, FLAW) is False:
        return [say("That line of `pricing.py` has already changed, so there is nothing to mend.")]
    return [
        say("I'll look at that line again.", "Read", {"file_path": pricing}),
        say(
            "`Decimal(2.90)` starts from a float, so it holds 2.8999… A string keeps it exact.",
            "Edit",
            {"file_path": pricing, "old_string": FLAW, "new_string": _MENDED},
        ),
        say("The fee is now exactly 2.90, and is written like the other prices."),
    ]
