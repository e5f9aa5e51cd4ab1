"""The times of cron lines, around daylight saving and after an outage."""

import itertools
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from etabli.protocol.commands import Schedule
from etabli.protocol.limits import MISSED_COUNTED, MISSED_LISTED
from etabli.protocol.refusals import Refusal
from etabli.supervisor.schedules.entries import cap_reached
from etabli.supervisor.schedules.times import Cron
from tests.support.virtual_runs import at

# Their changes are of half an hour, at midnight, and below the equator.
ZONES = ("Europe/Paris", "Australia/Lord_Howe", "America/Havana", "America/Santiago", "UTC")
LINES = ("30 2 * * *", "0,30 0-3 * * *", "*/20 * * * *", "0 * * * *", "0 0 * * 0", "15 */7 2 * * *")


@pytest.mark.parametrize(
    ("line", "start", "expected"),
    [
        ("30 2 * * *", "2031-03-29T12:00+01", ["30T03:00+0200", "31T02:30+0200"]),
        ("0,30 2 * * *", "2031-03-29T12:00+01", ["30T03:00+0200", "31T02:00+0200"]),
        ("30 2 * * *", "2031-10-25T12:00+02", ["26T02:30+0200", "27T02:30+0100"]),
        ("30 2 * * *", "2031-10-26T02:10+01", ["27T02:30+0100"]),
        ("30 * * * *", "2031-10-26T02:00+02", ["26T02:30+0200", "26T02:30+0100", "26T03:30+0100"]),
        ("@daily", "2031-10-26T02:00+02", ["27T00:00+0100"]),
    ],
)
def test_a_set_hour_fires_once_a_day_through_both_changes(line, start, expected):
    times = Cron(line, "Europe/Paris").upcoming(at(start))[: len(expected)]
    assert [
        f"{datetime.fromtimestamp(each, ZoneInfo('Europe/Paris')):%dT%H:%M%z}" for each in times
    ] == expected


@pytest.mark.parametrize(
    ("line", "zone", "cause"),
    [
        ("every day", "UTC", "“every day” needs five fields"),
        ("0 25 * * *", "UTC", "impossible hour"),
        ("0 0 31 2 *", "UTC", "impossible day-of-month"),
        ("0 0 */20 * MON#2", "UTC", "“0 0 */20 * MON#2” never fires"),
        *(("0 0 * * *", zone, f"no time zone is named “{zone}”") for zone in ("Europe", "../x", "", "a\0")),
    ],
)
def test_a_refusal_names_the_line_or_the_zone(line, zone, cause):
    with pytest.raises(Refusal) as refused:
        Cron(line, zone).upcoming(at("2031-01-01T00:00Z"))
    assert cause in str(refused.value)


@given(
    st.sampled_from(LINES),
    st.sampled_from(ZONES),
    st.sampled_from(("03-08", "03-29", "04-05", "09-06", "10-04", "10-25", "11-01")),
    st.integers(0, 2 * 86400),
)
def test_the_times_are_the_same_wherever_the_count_is_taken_up(line, zone, eve, seconds):
    cron, start = Cron(line, zone), at(f"2031-{eve}T00:00Z")
    times = list(itertools.takewhile(lambda each: each < start + 3 * 86400, cron.after(start)))
    assert times == sorted(set(times))
    later = [each for each in times if each > start + seconds][:5]
    assert list(itertools.islice(cron.after(start + seconds), len(later))) == later


@pytest.mark.parametrize("seconds", [0, 1, 21, 22, 23, 1019, 1020, 1021, 1022, 1023, 1040, 10 * 365 * 86400])
def test_an_outage_of_any_length_is_accounted_for_in_a_few_rows(seconds):
    due = at("2031-01-01T00:00Z")
    missed, latest = Cron("* * * * * *", "Europe/Paris").overdue(due, due + seconds + 0.5)
    listed = min(seconds, MISSED_LISTED)
    assert latest == due + seconds
    assert [each.at for each in missed[len(missed) - listed :]] == [latest - n for n in range(listed, 0, -1)]
    assert sum(each.count for each in missed) == min(seconds, MISSED_LISTED + MISSED_COUNTED)
    if seconds > MISSED_LISTED + 1:
        assert (missed[0].at, missed[0].until) == (due, latest - MISSED_LISTED - 1)


@pytest.mark.parametrize(("budget", "shown"), [(0.1, "$0.10;"), (0.004, "$0.004;"), (1e6, "$1000000.00;")])
def test_a_cap_that_is_reached_reads_as_money(budget, shown):
    schedule = Schedule(id="s", kind="cron", text="", created_at=0, budget=budget, spent=budget)
    assert shown in str(cap_reached(schedule))
