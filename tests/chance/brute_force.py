"""The odds of an expression, found by driving the real roller down every path."""

from collections import defaultdict
from contextlib import ExitStack, contextmanager, suppress
from copy import copy
from fractions import Fraction
from functools import cache
from types import SimpleNamespace
from unittest.mock import patch

from dicehall.dice import evaluate, parse_text
from dicehall.dice.core import extent, term_summary
from dicehall.dice.core.working_pool import WorkingPool
from dicehall.dice.roll import rule_evaluator, term_roller
from dicehall.dice.roll.term_roller import TermRoller
from dicehall.dice.syntax import terms

_CACHES = (
    *(parse_text, extent._term_extent, term_summary._shared_summary),
    *(term_roller._shared_roller, rule_evaluator.roller_within_limits, terms._fill_template),
)
_REAL_DRAW = TermRoller.draw
_WIDEST = 12


class TooManyPathsError(Exception):
    pass


@contextmanager
def explosion_cap(cap):
    """A small cap makes explosions few enough to list, and makes the cap itself matter."""
    with ExitStack() as stack:
        stack.enter_context(patch("dicehall.dice.core.steps.EXPLOSION_CAP", cap))
        for each in _CACHES:
            each.cache_clear()
            stack.callback(each.cache_clear)
        yield


@contextmanager
def scripted(parsed, choose):
    """A function that rolls, with a `getrandbits` that gives `choose(roller)` for each die.

    The real draw turns those bits into faces, and is only watched. It must accept them all.
    """
    waiting = []

    def watched(roller, log, bits, quantity=None):
        waiting[:] = [roller] * (roller.dice.quantity.value if quantity is None else quantity)
        total = _REAL_DRAW(roller, log, bits, quantity)
        assert not waiting, "a die took no bits"
        return total

    def getrandbits(width):
        assert waiting, "a face was rejected, or a die was drawn outside TermRoller.draw"
        return choose(waiting.pop())

    # A copy is compiled afresh, so that no cached program keeps or bypasses the watcher.
    fresh, rng = copy(parsed), SimpleNamespace(getrandbits=getrandbits)
    with patch.object(TermRoller, "draw", watched):
        yield lambda: evaluate(fresh, rng)


def bits_by_face(roller):
    """Every pattern of bits that the real draw accepts, under the face that it makes of it."""
    widths, found = [], defaultdict(list)
    _REAL_DRAW(roller, [], lambda width: widths.append(width) or 0, 1)
    if widths[0] > _WIDEST:
        raise TooManyPathsError
    for pattern in range(2 ** widths[0]):
        # A draw that rejects the pattern asks for another, and there is none.
        with suppress(IndexError):
            face = _REAL_DRAW(roller, [], lambda _, left=[pattern]: left.pop(), 1)
            found[face].append(pattern)
    return found


def enumerate_odds(parsed, most_paths=3000, outcome=lambda roll: roll.total):
    """A face's weight is measured from the draw, and never read from the tree."""
    odds, patterns_of = defaultdict(Fraction), cache(bits_by_face)
    path = []  # [choice, each face's weight] for each draw
    depth, must_clear, pool, add = 0, False, None, WorkingPool.add

    def add_to(this, cause=None):
        nonlocal pool
        pool = this if cause is None else None
        return add(this, cause)

    def choose(roller):
        nonlocal depth, must_clear
        patterns, summary = patterns_of(roller), roller.summary
        # Rerolling has no memory, so one draw among the clear faces stands for all the rest.
        faces = [face for face in patterns if not (must_clear and face in summary.until_clear)]
        if summary.unique and pool and len(summary.on_draw) == 1:
            faces = [face for face in faces if face not in pool.seen]
        if depth == len(path):
            path.append([0, [len(patterns[face]) for face in faces]])
        face = faces[path[depth][0]]
        depth, must_clear = depth + 1, face in summary.until_clear
        if depth > 60:
            raise TooManyPathsError
        return patterns[face][-1]

    with scripted(parsed, choose) as roll, patch.object(WorkingPool, "add", add_to):
        for _ in range(most_paths):
            depth, ways, whole = 0, 1, 1
            result = outcome(roll())
            for choice, weights in path:
                ways, whole = ways * weights[choice], whole * sum(weights)
            odds[result] += Fraction(ways, whole)
            while path and path[-1][0] + 1 == len(path[-1][1]):
                path.pop()
            if not path:
                return dict(odds)
            path[-1][0] += 1
    raise TooManyPathsError
