"""A term whose steps are not in the usual order, followed step by step.

A case is a pool of independent dice, each of some kind. A step that looks at one die at a time only
changes the kinds, or splits a case. One that ranks the dice is run on every pool that can occur.
A case has no order, so up to a step that takes the earliest of unlike dice, sequences are followed.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import cache, reduce
from itertools import product
from math import comb, gcd, lcm, prod
from operator import getitem
from typing import TypeAlias, TypeVar

from dicehall.chance.budget import TooCostlyError, afford, spend
from dicehall.chance.faces import FaceWeights, merged
from dicehall.chance.plan import Plan
from dicehall.chance.planners.recipe import Recipe
from dicehall.chance.planners.sums import plan_sum
from dicehall.chance.planners.sweep import Group, plan_sweep
from dicehall.chance.planners.windows import plan_window
from dicehall.chance.weights import CERTAIN, NOTHING, Weights
from dicehall.dice.core.nodes import Dice
from dicehall.dice.core.points import BEYOND
from dicehall.dice.core.stages import FilterDice, PickedExplode, PickedReroll, StageStep, Worth
from dicehall.dice.core.steps import Bound, Count, Explode, Keep, Reroll, Step
from dicehall.dice.core.term_summary import summary_of
from dicehall.dice.core.working_pool import Thrown, WorkingPool

# A die's value, and then its score if it has one.
Die: TypeAlias = tuple[int, ...]
# The distribution of one die.
Kind: TypeAlias = dict[Die, int]
# How many dice there are of each kind, by the kind's number.
Case: TypeAlias = tuple[tuple[int, int], ...]
Cases: TypeAlias = Iterable[tuple[Case, Fraction]]
# The kind of each die, in the order thrown.
Sequence: TypeAlias = tuple[int, ...]
Sequences: TypeAlias = Iterable[tuple[Sequence, Fraction]]
_Key = TypeVar("_Key")

_MOST_CASES = 60_000
_MOST_THROWS = 30
_CASE_SECONDS = 1.2e-5
_FIXED_CHANGES = (Bound, Count, Worth)


class _OrderMattersError(Exception):
    """A step's result depends on which of some unlike dice was thrown first."""


class StagedTerm:
    def __init__(self, term: Dice) -> None:
        summary = summary_of(term)
        self._steps = [step for step in summary.later if not step.is_cosmetic]
        self._top = term.face_ends[1]
        self._bare = term.but(steps=())
        self._kinds: list[Kind] = []
        self._numbers: dict[frozenset[tuple[Die, int]], int] = {}
        self._plain = self._drawn(())
        self._first = self._drawn(tuple(summary.on_draw))

    def weights(self, dice: int) -> Weights:
        """The weights of the total."""
        steps = [step for step in self._steps if type(step) is not StageStep]
        tail: list[Step] = []
        while steps and isinstance(steps[-1], _FIXED_CHANGES):
            tail.insert(0, steps.pop())
        keep = steps[-1] if steps and isinstance(steps[-1], Keep) else None
        if keep is None or any(step.scores for step in steps):
            return _mixed(self._cases(dice, self._steps), self._total_of)

        def score(value: int) -> int:
            die: Die = (value,)
            for step in tail:
                die = _changed(step, die)
            return die[-1]

        def kept_total(case: Case) -> Weights:
            groups = [Group(self._values(kind), count) for kind, count in case]
            ranks = keep.ranks(sum(group.dice for group in groups))
            if len(groups) == 1:
                return plan_window(groups[0].faces, score, groups[0].dice, *ranks).counted()
            return plan_sweep(groups, score, *ranks).counted() if ranks[0] < ranks[1] else CERTAIN

        last = max(place for place, step in enumerate(self._steps) if step is keep)
        return _mixed(self._cases(dice, self._steps[:last]), kept_total)

    def pools(self, dice: int) -> list[tuple[int, list[Group]]]:
        """Each way that the kept dice can be made up, with its weight."""
        return [
            (weight, [Group(self._values(kind), count) for kind, count in case])
            for case, weight in _as_weights(self._cases(dice, self._steps)).items()
        ]

    def _cases(self, dice: int, steps: list[Step]) -> dict[Case, Fraction]:
        cases, extra = {_case([(self._first, dice)]): Fraction(1)}, self._first
        sequences = {(self._first,) * dice: Fraction(1)}
        # The steps that the sequences have yet to take.
        behind: list[Callable[[Sequence], Sequences]] = []
        for step in steps:
            extra = self._plain if step.ends_stage else extra
            if type(step) is StageStep:
                continue
            behind.append(self._in_order(step, extra))
            try:
                cases = _stepped(cases, self._outcomes(step, extra))
            except _OrderMattersError:
                sequences, behind = reduce(_stepped, behind, sequences), []
                cases = _gathered((_unordered(each), chance) for each, chance in sequences.items())
        return cases

    def _in_order(self, step: Step, extra: int) -> Callable[[Sequence], Sequences]:
        if isinstance(step, (Reroll, *_FIXED_CHANGES)):
            change = cache(lambda kind: self._after(step, kind))
            return lambda sequence: [(tuple(map(change, sequence)), Fraction(1))]
        if rounds := _rounds(step):
            one_round = cache(lambda step: self._on_every_sequence(step, extra))
            return lambda sequence: _through(sequence, [*map(one_round, rounds(len(sequence)))])
        return self._on_every_sequence(step, extra)

    def _on_every_sequence(self, step: Step, extra: int) -> Callable[[Sequence], Sequences]:
        played = cache(lambda pool: _gathered(self._played(step, pool, extra)))

        def outcomes(sequence: Sequence) -> Sequences:
            kinds = [self._kinds[kind] for kind in sequence]
            if prod(map(len, kinds)) > _MOST_CASES:
                raise TooCostlyError
            whole = prod(sum(kind.values()) for kind in kinds)
            for pool in product(*kinds):
                chance = Fraction(prod(map(getitem, kinds, pool)), whole)
                yield from ((after, chance * share) for after, share in played(pool).items())

        return outcomes

    def _outcomes(self, step: Step, extra: int) -> Callable[[Case], Cases]:
        if isinstance(step, (Reroll, *_FIXED_CHANGES)):
            change = cache(lambda kind: self._after(step, kind))
            return lambda case: [(_case((change(k), n) for k, n in case), Fraction(1))]
        if isinstance(step, Explode):
            faces, once = step.faces(self._top), bool(step.depth)
            return self._explosions(faces.__contains__, extra, once, step.most_extra)
        if isinstance(step, PickedExplode) and not step.picks.has_ranks:
            return self._explosions(step.picks.matches, extra, step.once, step.most_draws)
        if isinstance(step, FilterDice) and not step.picks.has_ranks:
            split, side = self._splitter(step.picks.matches), 0 if step.keeps else 1
            return lambda case: [(_case(parts[side]), chance) for *parts, chance in split(case)]
        if rounds := _rounds(step):
            return self._by_rounds(rounds)
        if isinstance(step, PickedReroll) and step.budget:
            return self._rerolls(step)
        if not step.is_symmetric:
            raise TooCostlyError
        return self._on_every_pool(step)

    def _on_every_pool(self, step: Step) -> Callable[[Case], Cases]:
        @cache
        def played(pool: tuple[Die, ...]) -> dict[Case, Fraction]:
            found = self._played(step, pool, self._plain)
            return _gathered((_unordered(sequence), chance) for sequence, chance in found)

        return lambda case: (
            (after, chance * share)
            for pool, chance in self._listed(case, step).items()
            for after, share in played(pool).items()
        )

    def _by_rounds(self, rounds: Callable[[int], list[PickedReroll]]) -> Callable[[Case], Cases]:
        @cache
        def one_round(step: PickedReroll) -> Callable[[Case], Cases]:
            if step.budget:
                raise _OrderMattersError
            outcomes = self._on_every_pool(step)
            return cache(lambda case: _gathered(outcomes(case)).items())

        return lambda case: _through(case, [*map(one_round, rounds(sum(n for _, n in case)))])

    def _after(self, step: Step, kind: int) -> int:
        """The kind that a die becomes."""
        dice = self._kinds[kind]
        if not isinstance(step, Reroll):
            return self._number(merged((_changed(step, d), w) for d, w in dice.items()))
        until_clear, once = step.faces
        afresh = self._kinds[self._drawn((step,))]
        last_time = self._kinds[self._drawn((step.but(once=()),))]
        whole, pairs = sum(afresh.values()) * sum(last_time.values()), []
        rerolled = [0, 0]
        for die, weight in dice.items():
            if die[0] in until_clear or die[0] in once:
                rerolled[die[0] not in until_clear] += weight
            else:
                pairs.append((die, weight * whole))
        for again, weight in zip((afresh, last_time), rerolled, strict=True):
            share = weight * whole // sum(again.values())
            pairs += [(die, own * share) for die, own in again.items() if share]
        return self._number(merged(pairs))

    def _splitter(
        self, matches: Callable[[int], bool]
    ) -> Callable[[Case], Iterator[tuple[Case, Case, Fraction]]]:
        """For a case, each way that it falls into dice that match and dice that do not."""

        @cache
        def ways(kind: int, count: int) -> list[tuple[tuple[int, int], tuple[int, int], Fraction]]:
            dice = self._kinds[kind]
            yes = {die: weight for die, weight in dice.items() if matches(die[0])}
            no = {die: weight for die, weight in dice.items() if die not in yes}
            chance = Fraction(sum(yes.values()), sum(dice.values()))
            ours, theirs = self._number(yes), self._number(no)
            shares = _binomial(count, chance)
            return [((ours, n), (theirs, count - n), share) for n, share in shares if share]

        def split(case: Case) -> Iterator[tuple[Case, Case, Fraction]]:
            for parts in product(*(ways(*group) for group in case)):
                chance = prod((part[2] for part in parts), start=Fraction(1))
                yield tuple(part[0] for part in parts), tuple(part[1] for part in parts), chance

        return split

    def _explosions(
        self, matches: Callable[[int], bool], extra: int, once: bool, most: Callable[[int], int]
    ) -> Callable[[Case], Cases]:
        split = self._splitter(matches)

        @cache
        def added(waiting: int, budget: int) -> Cases:
            """Dice are drawn until as many have stopped as were waiting, or the budget is spent."""
            if once or not waiting:
                return [(((extra, min(waiting, budget)),), Fraction(1))]
            found = []
            for drawn in range(min(waiting, budget), budget + 1):
                for booms, stops, chance in split(((extra, drawn),)):
                    if stops[0][1] == waiting:
                        # The last to be drawn must be one that stops.
                        found.append((booms + stops, chance * waiting / drawn))
                    elif stops[0][1] < waiting and drawn == budget:
                        found.append((booms + stops, chance))
            return found

        def outcomes(case: Case) -> Cases:
            budget = most(sum(count for _, count in case))
            for booms, stops, chance in split(case):
                for more, share in added(sum(count for _, count in booms), budget):
                    yield _case(booms + stops + more), chance * share

        return outcomes

    def _rerolls(self, step: PickedReroll) -> Callable[[Case], Cases]:
        """A budget is spent on the earliest dice."""
        if step.picks.has_ranks:
            raise _OrderMattersError
        split = self._splitter(step.picks.matches)

        @cache
        def outcomes(case: Case, budget: int = step.budget) -> Cases:
            found = []
            for matching, others, chance in split(case):
                picked = _case(matching)
                wanted = sum(count for _, count in picked)
                if wanted > budget and picked[1:]:
                    raise _OrderMattersError
                thrown = min(wanted, budget)
                stay = (*others, *((kind, wanted - thrown) for kind, _ in picked))
                new: Case = ((self._plain, thrown),)
                is_over = step.once or thrown in (0, budget)
                ends = [(new, Fraction(1))] if is_over else outcomes(new, budget - thrown)
                found += [(_case(stay + end), chance * share) for end, share in ends]
            return list(_gathered(found).items())

        if step.budget > _MOST_THROWS and not step.once:
            raise TooCostlyError
        return outcomes

    def _listed(self, case: Case, step: Step) -> dict[tuple[Die, ...], Fraction]:
        """Every pool that a case can be, lowest die first, less any that a keep must drop."""
        rule, amount = step.turns[0] if isinstance(step, Keep) else ("", 0)
        is_trimmed = amount and isinstance(step, Keep) and len(step.turns) == 1
        window = {"kh": slice(-amount, None), "kl": slice(amount)}.get(rule) if is_trimmed else None
        ways = {die for kind, _ in case for die in self._kinds[kind]}
        if len({die[0] for die in ways}) < len(ways):
            # Two dice may be equal in value and differ in score.
            raise _OrderMattersError
        pools: dict[tuple[Die, ...], int] = {(): 1}
        for kind, count in case:
            for _ in range(count):
                if (size := len(pools) * len(self._kinds[kind])) > 10 * _MOST_CASES:
                    raise TooCostlyError
                spend(size * 1.2e-6)
                pools = merged(
                    (tuple(sorted((*pool, die)))[window or slice(None)], weight * own)
                    for pool, weight in pools.items()
                    for die, own in self._kinds[kind].items()
                )
        if len(pools) > _MOST_CASES:
            raise TooCostlyError
        whole = sum(pools.values())
        return {pool: Fraction(weight, whole) for pool, weight in pools.items()}

    def _played(self, step: Step, pool: tuple[Die, ...], extra: int) -> Sequences:
        """Applies the real step to known dice, once for each sequence of faces it may draw."""
        drawn = self._kinds[extra]
        whole, waiting = sum(drawn.values()), [(list[int](), Fraction(1))]
        if isinstance(step, PickedExplode | PickedReroll) and step.once:
            # It never looks at a new die, so a placeholder can stand for every face.
            waiting = [([BEYOND] * len(pool), Fraction(1))]
        for _ in range(_MOST_CASES):
            if not waiting:
                return
            spend(_CASE_SECONDS + 2e-6 * len(pool))
            faces, chance = waiting.pop()
            working = WorkingPool(iter(faces).__next__, self._top)
            for die in pool:
                working.lay(Thrown(die[0]), None).score = die[1] if die[1:] else None
            try:
                step.apply(working)
            except StopIteration:
                if len(faces) >= _MOST_THROWS or len(waiting) > _MOST_CASES:
                    break
                waiting += [([*faces, *d], chance * w / whole) for d, w in drawn.items()]
                continue
            dice = [(d.value,) if d.score is None else (d.value, d.score) for d in working.kept()]
            yield tuple(extra if d[0] == BEYOND else self._number({d: 1}) for d in dice), chance
        raise TooCostlyError

    def _total_of(self, case: Case) -> Weights:
        plans = [
            plan_sum(merged((die[-1], w) for die, w in self._kinds[kind].items()), count)
            for kind, count in case
        ]
        return reduce(Plan.plus, plans).counted() if plans else CERTAIN

    def _values(self, kind: int) -> FaceWeights:
        return merged((die[0], weight) for die, weight in self._kinds[kind].items())

    def _drawn(self, steps: tuple[Step, ...]) -> int:
        faces = Recipe(self._bare.but(steps=steps)).faces
        return self._number({(value,): weight for value, weight in faces.items()})

    def _number(self, kind: Kind) -> int:
        common = gcd(*kind.values())
        kind = {die: weight // common for die, weight in kind.items()}
        number = self._numbers.setdefault(frozenset(kind.items()), len(self._kinds))
        if number == len(self._kinds):
            self._kinds.append(kind)
        return number


def _changed(step: Step, die: Die) -> Die:
    if isinstance(step, Bound):
        return step(die[0]), *die[1:]
    assert isinstance(step, Count | Worth)
    return die if (score := step(die[0])) is None else (die[0], score)


def _binomial(count: int, chance: Fraction) -> Iterator[tuple[int, Fraction]]:
    for hits in range(count + 1):
        spend(_CASE_SECONDS + 1e-8 * count)
        yield hits, comb(count, hits) * chance**hits * (1 - chance) ** (count - hits)


def _case(groups: Iterable[tuple[int, int]]) -> Case:
    counts: Counter[int] = Counter()
    for kind, count in groups:
        counts[kind] += count
    return tuple(sorted(group for group in counts.items() if group[1]))


def _rounds(step: Step) -> Callable[[int], list[PickedReroll]] | None:
    """A reroll of the lowest or highest few, as the single rerolls that it is for so many dice."""
    if not isinstance(step, PickedReroll) or not step.picks.has_ranks or step.picks.points[1:]:
        return None

    def rounds(dice: int) -> list[PickedReroll]:
        full, spare = divmod(step.most_draws(dice), min(dice, step.picks.points[0].value) or 1)
        budgets = [0] * full + [spare] * bool(spare)
        return [step.but(once=True, budget=each) for each in budgets[: 1 if step.once else None]]

    return rounds


def _through(
    state: _Key, steps: list[Callable[[_Key], Iterable[tuple[_Key, Fraction]]]]
) -> Iterable[tuple[_Key, Fraction]]:
    return reduce(_stepped, steps, {state: Fraction(1)}).items()


def _unordered(sequence: Sequence) -> Case:
    return _case((kind, 1) for kind in sequence)


def _stepped(
    states: dict[_Key, Fraction], outcomes: Callable[[_Key], Iterable[tuple[_Key, Fraction]]]
) -> dict[_Key, Fraction]:
    return _gathered(
        (after, chance * share)
        for state, chance in states.items()
        for after, share in outcomes(state)
    )


def _gathered(pairs: Iterable[tuple[_Key, Fraction]]) -> dict[_Key, Fraction]:
    chances: dict[_Key, Fraction] = defaultdict(Fraction)
    for key, chance in pairs:
        chances[key] += chance
        spend(_CASE_SECONDS + 1e-8 * chance.denominator.bit_length())
        if len(chances) > _MOST_CASES:
            raise TooCostlyError
    return chances


def _as_weights(chances: dict[_Key, Fraction]) -> dict[_Key, int]:
    whole = 1
    for chance in chances.values():
        afford()
        whole = lcm(whole, chance.denominator)
    return {key: c.numerator * (whole // c.denominator) for key, c in chances.items()}


def _mixed(cases: dict[Case, Fraction], total_of: Callable[[Case], Weights]) -> Weights:
    result, whole = NOTHING, 1
    for case, chance in cases.items():
        total = total_of(case)
        spend(5 * _CASE_SECONDS + result.slots * (5e-8 + 1e-10 * whole.bit_length()))
        share = chance / total.total()
        common = lcm(whole, share.denominator)
        result = result.weighted(common // whole) + total.weighted(int(share * common))
        whole = common
    return result
