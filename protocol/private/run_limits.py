"""What a run may be told about its spending, its requests' deadline and usage limits."""

import math

from etabli.protocol.drivers import Capability
from etabli.protocol.refusals import Refusal
from etabli.protocol.state import RequestTimeout

# The fields that an `Opening` and a `Run` both have.
LIMIT_CHOICES = ("continue_after_limit", "request_timeout", "budget")


def check_limits(
    capabilities: tuple[Capability, ...],
    *,
    continue_after_limit: bool | None = None,
    request_timeout: RequestTimeout | None = None,
    budget: float | None = None,
) -> None:
    if budget is not None and not 0 < budget < math.inf:
        raise Refusal("bad_choice", "a spending cap is a number of US dollars above 0")
    if request_timeout not in (None, "never") and not 0 < float(request_timeout) < math.inf:
        raise Refusal("bad_choice", "a request's timeout is a number of seconds above 0, or `never`")
    if budget is not None and "budget" not in capabilities:
        raise Refusal("bad_choice", "a terminal run cannot have a spending cap, since it tells no cost")
    if continue_after_limit and "limit_resets" not in capabilities:
        raise Refusal("bad_choice", "a terminal run cannot go on by itself after a usage limit")
