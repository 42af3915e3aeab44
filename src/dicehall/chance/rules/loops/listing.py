"""Listing the chances of results without end, as far as they matter.

Every equation gets a power series, cut off after the same number of terms, and that number is
doubled until little enough is left. Where a loop only adds, or only subtracts, the terms are exact.
Where it does both they are irrational, and are approached from below.
"""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from math import ceil, gcd, isinf, lcm, log, sqrt
from typing import Any, NamedTuple

from flint import fmpq, fmpz_poly

from dicehall.chance.budget import MAX_BYTES, TooCostlyError, spend
from dicehall.chance.rules.loops.equations import (
    Added,
    Endless,
    Scaled,
    inner_first,
    shares,
    solution_of,
)
from dicehall.chance.rules.loops.linear import ONE, Form, as_weights, form_of, solved
from dicehall.chance.rules.outcomes import Mixture, Outcomes, Unknown
from dicehall.dice.core.limits import USUAL

# What a list leaves out, and what is left out of a number that a rule goes on to use.
TAIL = Fraction(1, 10**12)
FINE_TAIL = TAIL**2
# Exact terms grow with their number. Past this many bits in all, they are rounded down.
_MOST_EXACT_BITS = 400_000_000
_ROUNDED_WHOLE = 2**192
_MOST_TERMS = 1_000_000


class _Series(NamedTuple):
    """The chance of the total `low + e` is the coefficient of x**e, over `whole`."""

    low: int
    poly: Any
    whole: int

    def times(self, other: _Series) -> _Series:
        sizes = sorted([each.bits for each in (self, other)])
        spend(5e-6 + sizes[1] * min(6e-9, 5e-11 + 2e-12 * sizes[0]))
        return _Series(self.low + other.low, self.poly * other.poly, self.whole * other.whole)

    def scaled(self, factor: int) -> _Series:
        if len(self.poly) * abs(factor) > _MOST_TERMS:
            raise TooCostlyError
        spend(2e-7 * len(self.poly) + 5e-9 * len(self.poly) * abs(factor))
        poly = self.poly if factor > 0 else fmpz_poly(self.poly.coeffs()[::-1])
        end = self.low if factor > 0 else self.low + len(self.poly) - 1
        return _Series(end * factor, poly.inflate(abs(factor)), self.whole)

    def within(self, start: int, stop: int) -> _Series:
        skipped = min(max(0, start - self.low), len(self.poly))
        poly = self.poly.truncate(max(0, min(stop - self.low, len(self.poly)))).right_shift(skipped)
        return _Series(self.low + skipped if poly else start, poly, self.whole)

    def rounded(self) -> _Series:
        if self.whole <= _ROUNDED_WHOLE:
            return self
        spend(3e-7 * len(self.poly) + 1e-10 * self.bits)
        return _Series(self.low, self.poly * _ROUNDED_WHOLE // self.whole, _ROUNDED_WHOLE)

    @property
    def bits(self) -> int:
        return len(self.poly) * (64 + self.whole.bit_length())

    @property
    def missing(self) -> Fraction:
        return 1 - Fraction(int(self.poly(1)), self.whole)


def listed(root: Unknown, tail: Fraction) -> Outcomes:
    """All but less than `tail` of it. What is left is put on the one total just past the end."""
    (mean, square), low, high, *_ = root.solution
    if isinf(low) and isinf(high):
        tail = FINE_TAIL
    if square - mean**2 > _MOST_TERMS**2 or abs(mean) > USUAL.value // 2:
        raise TooCostlyError
    middle = int(mean.floor())
    reach = min(middle - low, high - middle)
    # Exactly enough for the count of throws until a success.
    terms = (0 if isinf(reach) else reach) - log(tail) * sqrt((square - mean**2).ceil()) + 2
    while (series := _Lister(root, ceil(terms)).series).missing >= tail:
        terms *= 2
    spend(1e-6 * len(series.poly) + 3e-10 * series.bits)
    weights = {
        series.low + e: int(weight) for e, weight in enumerate(series.poly.coeffs()) if weight
    }
    if missing := series.whole - sum(weights.values()):
        weights[max(weights) + 1 if isinf(high) else min(weights) - 1] = missing
    return Outcomes(weights, series.whole)


class _Lister:
    def __init__(self, root: Unknown, terms: int) -> None:
        if terms > _MOST_TERMS:
            raise TooCostlyError
        self._terms = terms
        self._known: dict[Any, _Series] = {}
        components, self._entries = {root.solution.serial: root.solution}, {root}
        for found in (reached := [root.solution]):
            for part in [part for equation in found.component for part in equation.parts]:
                if type(own := solution_of(part)) is Endless and own.serial != found.serial:
                    self._entries.add(part)
                    if own.serial not in components:
                        components[own.serial] = own
                        reached.append(own)
        self._exact_bits = _MOST_EXACT_BITS // len(components)
        self._held = 0
        for _, found in sorted(components.items()):
            if len(found.component) == 1:
                self._keep(found.component[0], self._combined(found.component[0]))
            elif isinf(found.low) and isinf(found.high):
                self._approach(found.component)
            else:
                self._step(found.component, 1 if isinf(found.high) else -1)
        self.series = self._known[root]

    def _window(self, equation: Unknown) -> tuple[int, int]:
        (mean, _), low, high, *_ = equation.solution
        if isinf(low) and isinf(high):
            return int(mean.floor()) - self._terms, int(mean.floor()) + self._terms
        return (low, low + self._terms) if isinf(high) else (high + 1 - self._terms, high + 1)

    def _keep(self, equation: Unknown, series: _Series) -> None:
        series = series.within(*self._window(equation))
        if series.bits > 8 * self._exact_bits:
            series = series.rounded()
        self._held += series.bits - (self._known[equation].bits if equation in self._known else 0)
        if self._held > 2 * MAX_BYTES:
            raise TooCostlyError
        self._known[equation] = series

    def _of(self, outcome: Any) -> _Series:
        if outcome not in self._known:
            tally = Outcomes.of(solution_of(outcome))
            low, high = +min(tally.weights), +max(tally.weights)
            if high - low > _MOST_TERMS:
                raise TooCostlyError
            spend(2e-7 * (high - low))
            poly = fmpz_poly([tally.weights.get(total, 0) for total in range(low, high + 1)])
            self._known[outcome] = _Series(low, poly, tally.whole)
        return self._known[outcome]

    def _combined(self, equation: Unknown) -> _Series:
        first, *others = map(self._of, equation.parts)
        if type(equation) is Mixture:
            cases = zip([first, *others], equation.weights.values(), strict=True)
            return _mixed(cases, equation.whole)
        if type(equation) is Scaled:
            return first.scaled(equation.factor)
        return first.times(*others) if others else first

    def _approach(self, component: list[Unknown]) -> None:
        """Each pass adds the ways that go round the loop once more."""
        for equation in component:
            self._known[equation] = _Series(self._window(equation)[0], fmpz_poly(), 1)
        last, passes = Fraction(-1), 0
        while True:
            for equation in component:
                self._keep(equation, self._combined(equation).rounded())
            if (passes := passes + 1) % (8 * len(component)) == 0:
                missing = sum([self._known[each].missing for each in component], Fraction())
                if abs(last - missing) < FINE_TAIL / 10**6:
                    return
                last = missing

    def _step(self, component: list[Unknown], sign: int) -> None:
        """Each term follows from the earlier ones. A loop that subtracts is seen in a mirror."""
        spend(6e-5 * len(component))
        inside = set(component)
        # Under a symbol for each sum: its part within the loop, and what it adds other than 0.
        sums: dict[tuple[Unknown], tuple[Unknown, _Series]] = {}
        system: dict[Any, Form] = {}
        for equation in component:
            if type(equation) is not Added:
                system[equation] = form_of(shares(equation))
                continue
            inner, other = inner_first(equation, inside)
            step = self._of(other).scaled(sign)
            stays = fmpq(step.poly[0], step.whole) if step.low == 0 else fmpq()
            sums[equation,] = inner, step.within(1, self._terms)
            system[equation] = {inner: stays, (equation,): ONE} if stays else {(equation,): ONE}
        forms = solved(system)

        def facing(series: _Series) -> _Series:
            return series if sign > 0 else series.scaled(-1)

        def part(form: Form, known: dict[Any, _Series]) -> _Series:
            weights, whole = as_weights(form)
            return _mixed([(known[s], w) for s, w in weights.items() if s in known], whole)

        exits = {p: facing(self._of(p)) for f in forms.values() for p in f if p not in sums}
        start = min([series.low for series in exits.values()])
        inners = list(dict.fromkeys([inner for inner, _ in sums.values()]))
        rows = [
            form_of(
                ((inners.index(sums[symbol][0]), step.low + e), share * fmpq(weight, step.whole))
                for symbol, share in forms[inner].items()
                if symbol in sums
                for step in [sums[symbol][1]]
                for e, weight in enumerate(step.poly.coeffs())
                if weight
            )
            for inner in inners
        ]
        leaving = [part(forms[i], exits).within(start, start + self._terms) for i in inners]
        found = dict(zip(inners, self._recurrence(rows, leaving, start), strict=True))
        added = {symbol: found[inner].times(step) for symbol, (inner, step) in sums.items()}
        for equation in component:
            if equation in self._entries:
                series = found.get(equation) or part(forms[equation], exits | added)
                self._keep(equation, facing(series))

    def _recurrence(self, rows: list[Form], constants: list[_Series], start: int) -> list[_Series]:
        """Each row has the share of a (variable, places back) in its variable's next term."""
        terms, weighted = self._terms, [as_weights(row) for row in rows]
        backs = [back for row in rows for _, back in row]
        # With enough powers of the rows' denominators in `whole`, no division leaves a remainder.
        divisor, powers = lcm(*[d for _, d in weighted]), terms // min(backs, default=terms)
        whole = lcm(*[constant.whole for constant in constants])
        bits = whole.bit_length() + (divisor - 1).bit_length() * powers
        is_exact = bits * terms * len(rows) <= self._exact_bits
        whole, bits = (whole * divisor**powers, bits) if is_exact else (_ROUNDED_WHOLE, 192)
        spend(terms * (len(backs) + 6 * len(rows)) * (1.2e-7 + bits * 8e-11))
        if terms * len(rows) * (bits / 7 + 40) > MAX_BYTES / 4:
            raise TooCostlyError
        lead, columns = max(backs, default=0), []
        for constant in constants:
            shared = gcd(whole, constant.whole)
            poly = constant.poly * (whole // shared) // (constant.whole // shared)
            own = [0] * (lead + constant.low - start) + list(map(int, poly.coeffs()))
            columns.append((own + [0] * (lead + terms))[: lead + terms])
        steps = [
            (column, [(columns[place], back, w) for (place, back), w in weights.items()], divisor)
            for column, (weights, divisor) in zip(columns, weighted, strict=True)
        ]
        for at in range(lead, lead + terms):
            for column, sources, divisor in steps:
                total = 0
                for source, back, weight in sources:
                    total += source[at - back] * weight
                column[at] += total // divisor
        found = []
        for column in columns:
            poly = fmpz_poly(column[lead:])
            common = gcd(whole, int(poly.content()))
            found.append(_Series(start, poly // common, whole // common))
        return found


def _mixed(cases: Iterable[tuple[_Series, int]], whole: int) -> _Series:
    parts = [(series, weight) for series, weight in cases if series.poly]
    low = min([series.low for series, _ in parts], default=0)
    common, poly = lcm(*{series.whole for series, _ in parts}), fmpz_poly()
    for series, weight in parts:
        if series.low - low > _MOST_TERMS:
            raise TooCostlyError
        factor = weight * (common // series.whole)
        spend(4e-6 + (len(poly) + len(series.poly)) * (3e-8 + 3e-11 * common.bit_length()))
        poly += (series.poly * factor).left_shift(series.low - low)
    return _Series(low, poly, common * whole)
