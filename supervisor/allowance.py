"""A token bucket: it allows a steady rate, and a burst on top of that."""

import trio


class Allowance:
    def __init__(self, per_second: float, burst: float) -> None:
        self._per_second = per_second
        self._burst = self._left = burst
        self._counted_at = trio.current_time()

    def take(self, cost: float = 1) -> bool:
        """Returns false, and takes nothing, if less than `cost` is left."""
        now = trio.current_time()
        earned = (now - self._counted_at) * self._per_second
        self._left, self._counted_at = min(self._burst, self._left + earned), now
        if self._left < cost:
            return False
        self._left -= cost
        return True

    def give_back(self) -> None:
        self._left += 1
