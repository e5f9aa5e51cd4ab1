"""Lets tasks wait for a condition. Whoever may have made one true calls `wake`.

About twenty tasks wait on a run's state, and a change gives few of them work. Waking them all would be most
of the cost of that change. So `wake` wakes one task, which checks the conditions of the others. It does so
once the caller of `wake` has yielded, so a condition that holds only for a moment can be missed.
"""

from collections.abc import Callable

import trio


class Signal:
    def __init__(self) -> None:
        self._waiting: dict[trio.Event, Callable[[], object]] = {}
        # True from a `wake` until a task has checked the conditions.
        self._is_check_due = False
        self._wakes = 0

    def wake(self) -> None:
        self._wakes += 1
        if self._waiting and not self._is_check_due:
            self._is_check_due = True
            next(iter(self._waiting)).set()

    async def next(self) -> None:
        wakes = self._wakes
        await self.until(lambda: self._wakes > wakes)

    async def until(self, condition: Callable[[], object]) -> None:
        while not condition():
            await self._wait(condition)

    async def _wait(self, condition: Callable[[], object]) -> None:
        woken = trio.Event()
        self._waiting[woken] = condition
        try:
            await woken.wait()
        finally:
            # A cancelled task checks too, since it may be the one that `wake` chose.
            del self._waiting[woken]
            self._check_the_others()

    def _check_the_others(self) -> None:
        if self._is_check_due:
            self._is_check_due = False
            for woken, condition in self._waiting.items():
                if _holds_or_raises(condition):
                    woken.set()


def _holds_or_raises(condition: Callable[[], object]) -> bool:
    """An error must be raised in the task that waits, which checks its condition again once it is woken."""
    try:
        return bool(condition())
    except Exception:
        return True
