"""When a sample is large enough."""

from math import ceil
from time import monotonic, thread_time

from dicehall.chance.budget import MAX_SECONDS
from dicehall.dice import DiceError

FEWEST_ROLLS = 100
_MOST_ROLLS_A_SECOND = 100_000
# More than this many results would take longer to show than to find.
_MOST_DISTINCT = 300_000
# The fewest rolls may always take this much of the processor's time.
_GRACE_SECONDS = 1.0


class SampleSize:
    """A sample goes on until `deadline`, and past it until it is large enough to mean something.

    If that would take more than `seconds` of the processor's time, it is refused.
    """

    def __init__(self, deadline: float, seconds: float) -> None:
        self._deadline, self._seconds = deadline, max(seconds, _GRACE_SECONDS)
        self._most = int(_MOST_ROLLS_A_SECOND * max(seconds, MAX_SECONDS))
        self._first_done = 0.0

    def wanted(self, made: int, distinct: int) -> int:
        """How many more rolls it could use, after `made` have given `distinct` results."""
        if made >= FEWEST_ROLLS:
            is_over = monotonic() > self._deadline or distinct > _MOST_DISTINCT
            return 0 if is_over else self._most - made
        # The first roll is not judged, since it compiles the rule.
        if made <= 1:
            self._first_done = thread_time()
        elif (used := thread_time() - self._first_done) > _GRACE_SECONDS:
            needed = used / (made - 1) * FEWEST_ROLLS
            if needed > self._seconds:
                raise DiceError(
                    "this is too much to work out, and too slow to sample: even "
                    f"{FEWEST_ROLLS} rolls would need about {ceil(needed):,} seconds"
                )
        return self._most - made
