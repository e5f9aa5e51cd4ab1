"""A history shaped like a real one: mostly tool output, each result stored twice, words on a Zipf curve."""

import itertools
import random
import re
import time
import uuid
from datetime import UTC, datetime
from os import utime

from tests.support.transcripts import assistant, call, encode, result, user

MODELS = ("claude-opus-4-7", "claude-sonnet-4-6", "claude-haiku-4-5")
_COMMON = "the to of and in is for that return self const import function value error test file data"
_SYLLABLES = [consonant + vowel for consonant in "bcdfglmnprstv" for vowel in "aeiou"]
_PROJECTS = 60
_DAYS = 90


class Writer:
    def __init__(self):
        self._chance = chance = random.Random(1)
        made_up = ("".join(chance.choices(_SYLLABLES, k=chance.randint(2, 4))) for _ in range(80_000))
        self.words = [*_COMMON.split(), *dict.fromkeys(made_up), "déjà", "東京"]
        weights = list(itertools.accumulate(1 / rank for rank in range(1, len(self.words) + 1)))
        drawn = iter(chance.choices(self.words, cum_weights=weights, k=3_000_000))
        self._prose = " ".join(itertools.islice(drawn, 1_000_000))
        lines = zip(*[drawn] * 5, strict=False)
        self._code = "\n".join(
            f"    {a}_{b} = {c}{d.title()}({e}, {n % 997});" for n, (a, b, c, d, e) in enumerate(lines)
        )

    def _piece(self, source, size):
        start = self._chance.randrange(len(source) - 10 * size)
        return source[start : start + self._chance.randint(size // 4, 7 * size // 4)].partition(" ")[2]

    def _id(self):
        return str(uuid.UUID(int=self._chance.getrandbits(128), version=4))

    def _turn(self, parent, model, common):
        ids = [self._id() for _ in range(8)]
        usage = {
            "input_tokens": 12,
            "cache_read_input_tokens": self._chance.randint(20_000, 150_000),
            "cache_creation_input_tokens": 900,
        }
        said = {"model": model, "usage": usage, "tokens": self._chance.randint(50, 900), **common}
        yield user(ids[0], parent, self._piece(self._prose, 200), **common)
        for before, called, answered in (ids[0:3], ids[2:5], ids[4:7]):
            output, id = self._piece(self._code, 2500), f"toolu_{called}"
            yield assistant(called, before, call(id, "Bash", command=self._piece(self._code, 80)), **said)
            yield result(answered, called, id, output, toolUseResult={"stdout": output}, **common)
        yield assistant(ids[7], ids[6], self._piece(self._prose, 1000), **said)

    def write(self, instance, sessions, total_bytes):
        for number in range(sessions):
            cwd = str(
                instance.folder(f"code/{self.words[100 + int(_PROJECTS * self._chance.random() ** 2)]}")
            )
            session, model, parent = self._id(), self._chance.choice(MODELS), None
            at = time.time() - 86400 * (1 + _DAYS * (1 - number / sessions))
            path = (
                instance.folder(f".claude/projects/{re.sub(r'[^a-zA-Z0-9]', '-', cwd)}") / f"{session}.jsonl"
            )
            size = self._chance.expovariate(sessions / total_bytes)
            with path.open("wb") as file:
                while parent is None or file.tell() < size:
                    at += 120
                    common = {
                        "cwd": cwd,
                        "sessionId": session,
                        "timestamp": datetime.fromtimestamp(at, UTC).isoformat(),
                    }
                    rows = list(self._turn(parent, model, common))
                    file.write(encode(rows))
                    parent = rows[-1]["uuid"]
            utime(path, (at, at))
