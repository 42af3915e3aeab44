"""Works out throws on a thread of its own, so that no key waits for physics."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial

import numpy as np

from dicehall.arena.pieces import among
from dicehall.arena.stage import Tray
from dicehall.arena.throw import USUAL_POWER, Throw, has_physics, throw
from dicehall.sitting.outcomes import Rolled


class _Abandoned(Exception):
    pass


async def simulate(rolled: Rolled, tray: Tray) -> Throw:
    """The throw of a roll that has `pieces`. A rethrow keeps to the tray that its dice lie in.

    Cancelling this ends the work within a step, so that it holds up no later throw or exit.
    """
    if rolled.coming is not None:
        await asyncio.wrap_future(rolled.coming)
    return rolled.thrown or await simulate_here(rolled, rolled.tray or tray)


async def simulate_here(rolled: Rolled, tray: Tray) -> Throw:
    pieces, around, wanted = rolled.pieces, None, True
    if (rethrow := rolled.rethrow) and (earlier := rethrow.thrown):
        pieces, lying = among(earlier.pieces, pieces, rethrow.picked, rethrow.stayed)
        tray, around = earlier.tray, (earlier, lying)
    rng, poured = np.random.default_rng(rolled.motion), rolled.power is not None
    power = USUAL_POWER if rolled.power is None else rolled.power
    work = partial(throw, pieces, tray, rng, power=power, poured=poured, around=around)

    def each_step() -> None:
        if not wanted:
            raise _Abandoned

    try:
        thrown = await asyncio.wrap_future(_thread().submit(work, each_step=each_step))
    finally:
        wanted = False
    # Another view may have asked at the same time.
    rolled.thrown = rolled.thrown or thrown
    return rolled.thrown


def warm_up() -> None:
    _thread().submit(has_physics)


@cache
def _thread() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(1, "physics")
