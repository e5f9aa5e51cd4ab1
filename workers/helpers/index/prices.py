"""What tokens cost: by the person's own prices, else by the price list, else by what the agent reported.

An agent gives one sum for each model of a session, and no rates. So a model that the list lacks is given the
rates of its closest listed predecessor, all scaled so that the session's tokens come to that sum.
"""

import functools
import re
import statistics
import time
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

from etabli.protocol.private.config import ConfigError, Price, decode_config, prices_in
from etabli.protocol.refusals import Refusal
from etabli.workers.drivers.price_list import DAY_SECONDS, MILLION, Counts, Rates, ReportedCost, listed_rates

_SEARCH_DOLLARS = 0.01
# For a model with no listed predecessor. Only the proportions matter.
_USUAL_RATES = Rates(1, 5, 0.1, 1.25, 2, _SEARCH_DOLLARS)
_VERSIONED = re.compile(r"(claude-[a-z]+)-(\d)(?:-(\d\d?))?")
# What a provider, a release date or the size of the context window adds to a model's name.
_NAME_AFFIXES = re.compile(r"^.*[./](?=claude-)|(?:[-@]\d{8})?(?:-v\d+(?::\d+)?)?(?:\[\w+\])?$")


@functools.lru_cache
def bare_name(model: str) -> str:
    return _NAME_AFFIXES.sub("", model.lower())


def chosen_prices(config: Path | None) -> dict[str, Price]:
    try:
        return prices_in(decode_config(config.read_bytes(), str(config)), str(config)) if config else {}
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except OSError as error:
        raise Refusal("bad_settings", f"{config} cannot be read: {error.strerror}.") from error
    except ConfigError as error:
        raise Refusal("bad_settings", error) from error


class Prices:
    def __init__(
        self,
        chosen: Mapping[str, Price],
        noted: Mapping[str, list[ReportedCost]],
        stored: Iterable[tuple[str, str, float]],
    ) -> None:
        """`noted` holds live runs' reports by session. `stored` holds the index's (session, model, scale)."""
        self._chosen = {
            model.lower(): Rates._make([*(dollars / MILLION for dollars in price), _SEARCH_DOLLARS])
            for model, price in chosen.items()
        }
        self._scales: dict[str, dict[str, float]] = defaultdict(dict)
        for session, model, scale in stored:
            self._scales[model][session] = scale
        for session, costs in noted.items():
            for model, scale in scales_in(costs).items():
                self._scales[model][session] = scale
        # The median, since fast mode makes a few sessions dearer.
        self._usual = {model: statistics.median_low(each.values()) for model, each in self._scales.items()}

    def add_report(self, session: str, costs: list[ReportedCost]) -> None:
        """Prices a session by a report that the index may not have read yet."""
        for model, scale in scales_in(costs).items():
            self._scales[model].setdefault(session, scale)
            self._usual.setdefault(model, scale)

    def cost_of(self, session: str, model: str, counts: Counts, listed: float | None) -> float | None:
        if not any(counts):
            return listed  # If an agent reports no tokens, its cost is unknown, not zero.
        bare = bare_name(model)
        if rates := self._chosen.get(model.lower()) or self._chosen.get(bare):
            return rates.cost_of(counts)
        if listed is not None or bare not in self._usual:
            return listed
        scale = self._scales[bare].get(session, self._usual[bare])
        return scale * _weight(bare, counts) + counts.searches * _SEARCH_DOLLARS


def scales_in(costs: list[ReportedCost]) -> dict[str, float]:
    """For each model of one session, the factor that turns its predecessor's rates into the reported sum."""
    by_model: dict[str, list[ReportedCost]] = defaultdict(list)
    for reported in costs:
        by_model[bare_name(reported.model)].append(reported)
    scales = {}
    for model, reports in by_model.items():
        dollars = sum(each.dollars - each.counts.searches * _SEARCH_DOLLARS for each in reports)
        if dollars > 0 and (weight := sum(_weight(model, each.counts) for each in reports)):
            scales[model] = dollars / weight
    return scales


def _weight(model: str, counts: Counts) -> float:
    return _proportions(model).cost_of(counts)


@functools.lru_cache
def _proportions(model: str) -> Rates:
    """The token rates of the model's closest listed predecessor, with searches left unpriced."""
    today = int(time.time() // DAY_SECONDS)
    listed = (listed_rates(name, today) for name in _predecessors(model))
    return next(filter(None, listed), _USUAL_RATES)._replace(search=0)


def _predecessors(model: str) -> Iterable[str]:
    """Yields the names of earlier versions, the closest first, in this generation and the one before."""
    if version := _VERSIONED.fullmatch(model):
        family, major, minor = version[1], int(version[2]), int(version[3] or 0)
        for generation, latest in ((major, minor), (major - 1, 9)):
            yield from (f"{family}-{generation}-{each}" for each in range(latest, 0, -1))
            yield f"{family}-{generation}"
