"""Sparse systems of linear equations over the rationals."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from math import lcm
from typing import Any, TypeAlias

from flint import fmpq, fmpq_mat

from dicehall.chance.budget import MAX_BYTES, TooCostlyError, spend

# A sum of symbols, each times its coefficient.
Form: TypeAlias = dict[Any, fmpq]
ONE = fmpq(1)
# The symbol for the number 1.
CONSTANT = None
# A variable is substituted by hand while that adds at most this many terms.
_MOST_FILL = 150


def form_of(terms: Iterable[tuple[Hashable, fmpq]]) -> Form:
    form: Form = {}
    for symbol, coefficient in terms:
        form[symbol] = form[symbol] + coefficient if symbol in form else coefficient
    return form


def as_weights(form: Form) -> tuple[dict[Any, int], int]:
    """Its coefficients over one denominator, and that."""
    whole = lcm(*{int(share.q) for share in form.values()})
    return {symbol: int((share * whole).p) for symbol, share in form.items() if share}, whole


def solved(system: dict[Any, Form]) -> dict[Any, Form]:
    """Each variable of `system` equals its form. Gives each in the other symbols alone.

    The rows are used up. Raises ZeroDivisionError if they have no single solution.
    """
    users: dict[Any, dict[Any, None]] = {variable: {} for variable in system}
    for variable, row in system.items():
        for symbol in row:
            if symbol in users:
                users[symbol][variable] = None
    # Most of a loop is chains and small cycles. What stays tangled goes to FLINT as one matrix.
    substituted: list[tuple[Any, Form]] = []
    size = 0
    while size != (size := len(system)):
        for variable in list(system):
            if (len(users[variable]) - 1) * (len(system[variable]) - 1) <= _MOST_FILL:
                substituted.append((variable, _eliminate(variable, system, users)))
    found = _dense(system) if system else {}
    for variable, row in reversed(substituted):
        for symbol in [symbol for symbol in row if symbol in found]:
            _add(row, row.pop(symbol), found[symbol])
        found[variable] = row
    return found


def _eliminate(variable: Any, system: dict[Any, Form], users: dict[Any, dict[Any, None]]) -> Form:
    row, readers = system.pop(variable), users.pop(variable)
    if variable in row:
        del readers[variable]
        factor = 1 / (1 - row.pop(variable))
        row = {symbol: coefficient * factor for symbol, coefficient in row.items()}
    for symbol in row:
        if symbol in users:
            del users[symbol][variable]
            users[symbol] |= readers
    for reader in readers:
        _add(system[reader], system[reader].pop(variable), row)
    return row


def _add(form: Form, factor: fmpq, other: Form) -> None:
    bits = factor.height_bits() + max(map(fmpq.height_bits, other.values()), default=0)
    spend(3e-6 + len(other) * (1e-6 + bits * 1e-8))
    for symbol, coefficient in other.items():
        term = factor * coefficient
        form[symbol] = form[symbol] + term if symbol in form else term


def _dense(system: Mapping[Any, Form]) -> dict[Any, Form]:
    places = {variable: place for place, variable in enumerate(system)}
    others = dict.fromkeys(s for row in system.values() for s in row if s not in places)
    columns = {symbol: place for place, symbol in enumerate(others)}
    size, width = len(places), len(columns)
    bits = max(c.height_bits() for row in system.values() for c in row.values())
    if size * size * (40 + bits) > MAX_BYTES / 4:
        raise TooCostlyError
    spend(size * size * (3e-7 + size * 1e-9 * (1 + width * bits / 8) + width * bits * bits * 2e-10))
    left, right = fmpq_mat(size, size), fmpq_mat(size, width)
    for place, row in enumerate(system.values()):
        left[place, place] = 1
        for symbol, coefficient in row.items():
            if symbol in places:
                left[place, places[symbol]] -= coefficient
            else:
                right[place, columns[symbol]] = coefficient
    rows = left.solve(right).tolist()
    return {v: dict(zip(columns, row, strict=True)) for v, row in zip(places, rows, strict=True)}
