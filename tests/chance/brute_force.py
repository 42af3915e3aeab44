"""The odds of an expression, found by driving the real roller down every path."""

from collections import defaultdict
from contextlib import ExitStack, contextmanager
from fractions import Fraction
from unittest.mock import patch

from dicehall.dice import evaluate, parse_text
from dicehall.dice.pool import Pool

_CAP_HOLDERS = (
    *("dice.rules", "dice.ranges", "dice.limits", "dice.pool"),
    *("chance.makeups", "chance.pools", "chance.sampling"),
)


class TooManyPathsError(Exception):
    pass


@contextmanager
def explosion_cap(cap):
    """A small cap makes explosions few enough to list, and makes the cap itself matter."""
    with ExitStack() as stack:
        for module in _CAP_HOLDERS:
            stack.enter_context(patch(f"dicehall.{module}.EXPLOSION_CAP", cap))
        stack.callback(parse_text.cache_clear)
        parse_text.cache_clear()
        yield


def enumerate_odds(parsed, most_paths=3000):
    odds = defaultdict(Fraction)
    path = []  # [choice, number of choices] for each draw
    depth, must_clear = 0, False

    def draw_one(pool):
        nonlocal depth, must_clear
        # Rerolling has no memory, so a second draw among the clear faces stands for all the rest.
        faces = [f for f in pool.dice.faces if not (must_clear and f in pool.rules.reroll)]
        if depth == len(path):
            path.append([0, len(faces)])
        face = faces[path[depth][0]]
        depth, must_clear = depth + 1, face in pool.rules.reroll
        return face

    with patch.object(Pool, "_draw", lambda pool, bits, n: [draw_one(pool) for _ in range(n)]):
        for _ in range(most_paths):
            depth, ways = 0, 1
            total = evaluate(parsed).total
            for _, choices in path:
                ways *= choices
            odds[total] += Fraction(1, ways)
            while path and path[-1][0] + 1 == path[-1][1]:
                path.pop()
            if not path:
                return dict(odds)
            path[-1][0] += 1
    raise TooManyPathsError
