"""Spoils real input a little, so that it gets past a parser's first check and into its corners."""

import copy
from pathlib import Path

from hypothesis import Phase, given, settings
from hypothesis import strategies as st

SAMPLES = Path(__file__).parent / "samples"

ODD_TEXTS = (
    "",
    " ",
    "\0",
    "\n",
    "\r\n",
    "\u2028",
    "\ufeff",
    "\ud83d",
    "é東😀",
    "\x1b[31m",
    "../..",
    "x" * 3000,
)
ODD_NUMBERS = (0, -1, 1.5, 2**31, 2**63, -(2**64), 10**400, 1e308, float("inf"), float("nan"))
_ODD_BYTES = (
    b"\0",
    b"\xff",
    b"\xc1",
    b"\x80",
    b"\n",
    b'"',
    b"\\",
    b"\xef\xbb\xbf",
    b"[" * 3000,
    b"\x91" * 3000,
)
# The examples of a property test in the profile that CI uses. `make fuzz` has more.
_USUAL = 150


def fuzz(examples):
    """Runs the test so many times, each with a seeded `chance`. A failure prints that seed."""
    # A smaller seed is no simpler a case, so there is nothing to shrink.
    scaled = settings(max_examples=examples * settings().max_examples // _USUAL, phases=[Phase.generate])
    return lambda test: scaled(given(chance=st.randoms(use_true_random=True))(test))


def spoil_sequence(chance, whole, odd):
    """Bytes, a text or a list, with parts cut out, repeated, moved, or replaced by one of `odd`."""
    for _ in range(chance.randint(1, 3)):
        start, other = (chance.randint(0, len(whole)) for _ in range(2))
        end = start + chance.choice([0, 1, 1, chance.randint(0, 20), len(whole)])
        middle = chance.choice(
            [whole[:0], whole[start:end] * 2, whole[other : other + 8], chance.choice(odd)]
        )
        whole = whole[:start] + middle + whole[end:]
    return whole


def spoil_bytes(chance, data):
    return spoil_sequence(chance, data, (*_ODD_BYTES, chance.randbytes(1), chance.randbytes(4)))


def places_in(value):
    """Each member of a JSON value, at any depth, as its container and its key."""
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    return [place for key in keys for place in ((value, key), *places_in(value[key]))]


def spoil_json(chance, value, donors):
    """A copy in which members are gone, odd, or taken from `donors`, which are places in other samples."""
    value = copy.deepcopy(value)
    for _ in range(chance.randint(1, 3)):
        if not (places := places_in(value)):
            break
        (container, key), (donor, name) = chance.choice(places), chance.choice(donors)
        present, graft = container[key], copy.deepcopy(donor[name])
        match chance.randrange(6):
            case 0:
                del container[key]
            case 1:
                container[key] = graft
            case 2 if isinstance(container, dict):
                container[str(name)] = graft
            case 3 | 4 if isinstance(present, str):
                container[key] = spoil_sequence(chance, present, ODD_TEXTS)
            case 3 | 4 if isinstance(present, int | float):
                container[key] = chance.choice(ODD_NUMBERS)
            case _:
                shapes = (None, True, [], {}, [present], {"": present}, [None], *ODD_TEXTS[:2], 7)
                container[key] = copy.deepcopy(chance.choice(shapes))
    return value
