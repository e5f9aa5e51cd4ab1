"""When a blow falls."""

import math


def pause(random, longest):
    """As likely in each tenfold range from half a millisecond, since the first steps are the shortest."""
    return math.exp(random.uniform(math.log(0.0005), math.log(longest)))
