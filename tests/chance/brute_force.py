"""The odds of an expression, found by driving the real roller down every path."""

from collections import defaultdict
from contextlib import ExitStack, contextmanager
from fractions import Fraction
from unittest.mock import patch

from dicehall.dice import Parsed, evaluate, parse_text
from dicehall.dice.core import extent, term_summary
from dicehall.dice.core.working_pool import WorkingPool
from dicehall.dice.roll import rule_evaluator, term_roller
from dicehall.dice.roll.evaluator import Compiler
from dicehall.dice.roll.term_roller import TermRoller
from dicehall.dice.syntax import rule_terms

_CACHES = (
    *(parse_text, extent._term_extent, term_summary._shared_summary),
    *(term_roller._shared_roller, rule_evaluator.roller_within_limits, rule_terms._filled),
)


class TooManyPathsError(Exception):
    pass


@contextmanager
def explosion_cap(cap):
    """A small cap makes explosions few enough to list, and makes the cap itself matter."""
    with ExitStack() as stack:
        stack.enter_context(patch("dicehall.dice.core.steps.EXPLOSION_CAP", cap))
        for cache in _CACHES:
            cache.cache_clear()
            stack.callback(cache.cache_clear)
        yield


@contextmanager
def drawing_with(parsed, draw):
    """Every die goes through `draw`, even a single one, whose shortcut test_seeds.py checks."""
    with patch.object(TermRoller, "program", property(lambda roller: roller.roll)):
        program = None if parsed.rule else Compiler().compile(parsed.tree)
    with (
        patch.object(Parsed, "program", property(lambda _: program)),
        patch.object(TermRoller, "draw", draw),
    ):
        yield


def enumerate_odds(parsed, most_paths=3000, outcome=lambda roll: roll.total):
    odds = defaultdict(Fraction)
    path = []  # [choice, each face's weight] for each draw
    depth, must_clear, pool, add = 0, False, None, WorkingPool.add

    def add_to(this, cause=None):
        nonlocal pool
        pool = this if cause is None else None
        return add(this, cause)

    def draw_one(roller):
        nonlocal depth, must_clear
        dice, summary = roller.dice, roller.summary
        faces = list(zip(dice.faces, dice.weights or [1] * len(dice.faces), strict=True))
        # Rerolling has no memory, so one draw among the clear faces stands for all the rest.
        faces = [(f, w) for f, w in faces if not (must_clear and f in summary.until_clear)]
        if summary.unique and pool and len(summary.on_draw) == 1:
            faces = [(face, weight) for face, weight in faces if face not in pool.seen]
        if depth == len(path):
            path.append([0, [weight for _, weight in faces]])
        face = faces[path[depth][0]][0]
        depth, must_clear = depth + 1, face in summary.until_clear
        if depth > 60:
            raise TooManyPathsError
        return face

    with (
        drawing_with(parsed, lambda self, bits, n: [draw_one(self) for _ in range(n)]),
        patch.object(WorkingPool, "add", add_to),
    ):
        for _ in range(most_paths):
            depth, ways, whole = 0, 1, 1
            result = outcome(evaluate(parsed))
            for choice, weights in path:
                ways, whole = ways * weights[choice], whole * sum(weights)
            odds[result] += Fraction(ways, whole)
            while path and path[-1][0] + 1 == len(path[-1][1]):
                path.pop()
            if not path:
                return dict(odds)
            path[-1][0] += 1
    raise TooManyPathsError
