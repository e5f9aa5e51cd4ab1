import pytest

from tests.bench.figures import Figure, side_by_side


@pytest.mark.parametrize(
    ("released", "present", "unit", "change"),
    [
        ([100, 102, 104], [120, 121, 125], "ms", "+19% WORSE"),
        ([120, 121, 125], [100, 102, 104], "ms", "-16% better"),
        ([100, 102, 104], [120, 121, 125], "MB/s", "+19% better"),
        ([100, 102, 122], [120, 125, 126], "ms", "+23%"),
        ([80, 100, 104], [105, 110, 111], "ms", "+10%"),
        ([100, 100, 100], [101, 101, 101], "kB", "+1%"),
        ([100], [150], "ms", "+50%"),
    ],
)
def test_only_a_change_beyond_the_spread_of_both_sides_is_marked(released, present, unit, change):
    sides = ([Figure("A measure", value, unit) for value in values] for values in (released, present))
    assert side_by_side(*sides).endswith(f"  {change}")
