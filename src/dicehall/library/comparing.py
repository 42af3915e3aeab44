"""Several rolls' odds together, as `odds --compare` and `odds --vary` give them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import islice, product
from typing import TYPE_CHECKING, Any, TypeAlias

from dicehall.dice import DiceError, parse_text
from dicehall.dice.core.limits import Limits
from dicehall.dice.syntax.words import folded
from dicehall.library.distribution import Distribution, Origin, answered
from dicehall.library.expression import node_of
from dicehall.library.functions import Rollable, Values, checked_seconds, parsed_roll
from dicehall.library.rules import Rules, scope_of
from dicehall.library.shown import Viewable

if TYPE_CHECKING:
    from dicehall.charts.showing import Showable
    from dicehall.charts.table import Axis

Compared: TypeAlias = "Rollable | tuple[str, Rollable] | Mapping[str, Rollable]"


class Comparison(Viewable, Mapping[Any, Distribution]):
    """Each roll's Distribution, by its name from `compare`, or by its values from `vary`."""

    def __init__(self, odds: dict[Any, Distribution], axes: list[Axis] | None = None) -> None:
        self._odds = odds
        self._axes = axes

    def __getitem__(self, key: Any) -> Distribution:
        return self._odds[key]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._odds)

    def __len__(self) -> int:
        return len(self._odds)

    def __repr__(self) -> str:
        keys = [*map(repr, islice(self, 6)), *["..."] * (len(self) > 6)]
        return f"<Comparison of {', '.join(keys)}>"

    def _showable(self) -> Showable:
        from dicehall.charts.digesting import named
        from dicehall.charts.rolls import RollCharts
        from dicehall.charts.table import Tabulation, family

        if self._axes is None:
            rolls = [named(roll, name) for name, odds in self.items() for roll in odds._digests()]
            return RollCharts(rolls, self._view or "exactly", self._style, compared=True)
        if self._view is not None:
            points = (odds._digests() for odds in self.values())
            return family(self._axes, points, self._view, self._style)
        table = Tabulation(self._axes)
        for odds in self.values():
            table.add(odds._answer)
        return table


def compare(
    *rolls: Compared,
    rules: Rules | None = None,
    values: Values | None = None,
    limits: Limits | None = None,
    dialect: str = "dicehall",
    seconds: float = 10,
) -> Comparison:
    """The odds of some rolls, to show together. They share the `seconds`.

    A roll is named by its comment or its text, unless it comes as `(name, roll)` or in a dict.
    """
    from dicehall.chance.answers import answers

    pairs = [pair for roll in rolls for pair in _with_names(roll)]
    if not pairs:
        raise DiceError('compare takes some rolls, as in compare("2d6", "d12")')
    parsed = {
        place: parsed_roll(roll, rules, values, limits, dialect)
        for place, (_, roll) in enumerate(pairs)
        if not isinstance(roll, Distribution)
    }
    found = dict(zip(parsed, answers([*parsed.values()], checked_seconds(seconds)), strict=True))
    by_name: dict[str, Distribution] = {}
    for place, (name, odds) in enumerate(pairs):
        if not isinstance(odds, Distribution):
            odds = answered(parsed[place], found[place], seconds)
        name = name or odds._name or odds.expression
        by_name[f"{name} ({place + 1})" if name in by_name else name] = odds
    return Comparison(by_name)


def _with_names(roll: Any) -> list[tuple[str, object]]:
    if isinstance(roll, Mapping):
        return [(str(name), each) for name, each in roll.items()]
    if isinstance(roll, list):
        return [pair for each in roll for pair in _with_names(each)]
    return [(str(roll[0]), roll[1]) if isinstance(roll, tuple) and len(roll) == 2 else ("", roll)]


def vary(
    expression: str,
    over: Mapping[str, Iterable[int | Rollable]],
    *,
    rules: Rules | None = None,
    values: Values | None = None,
    limits: Limits | None = None,
    dialect: str = "dicehall",
    seconds: float = 10,
) -> Comparison:
    """The odds of a roll at each value of one name, or each pair of values of two.

    Each point may take `seconds`.
    """
    from dicehall.chance.varying import MOST_POINTS, VariedRolls, check_grid, check_used
    from dicehall.charts.table import Axis

    if not isinstance(expression, str):
        raise DiceError("vary takes the text of a roll, with the names that are to change")
    if not isinstance(over, Mapping) or not 1 <= len(over) <= 2:
        raise DiceError(
            'vary takes one or two names with their values, as in {"ac": range(10, 21)}'
        )
    names, columns = [folded(str(name)) for name in over], []
    for name, listed in over.items():
        if isinstance(listed, str) or not isinstance(listed, Iterable):
            raise DiceError(f"the values of {name} come in a list or a range")
        columns.append({each: _value(each, name) for each in islice(listed, MOST_POINTS + 1)})
    check_grid(names, list(map(len, columns)), "vary")
    usual = parsed_roll("0", rules, values, limits, dialect)
    varied = VariedRolls([expression], scope_of(rules, values), "vary", usual.dialect, usual.limits)

    found: dict[Any, Distribution] = {}
    for keys in product(*columns):
        point = {name: column[key] for name, column, key in zip(names, columns, keys, strict=True)}
        if not found:
            check_used(first := varied.parsed(point), names, "vary")
        (answer,) = varied.answers(point, checked_seconds(seconds))
        read = partial(parse_text, expression, varied.scope_at(point), usual.limits, usual.dialect)
        several = bool(first[0].rule and first[0].rule.texts)
        odds = Distribution(answer, first[0].text, several, Origin(read, seconds), first[0].comment)
        found[keys if len(keys) > 1 else keys[0]] = odds
    labels = [tuple(getattr(key, "expression", None) or str(key) for key in c) for c in columns]
    return Comparison(found, list(map(Axis, names, labels)))


def _value(value: object, name: str) -> Any:
    return value if type(value) in (int, str) else node_of(value, f"a value of {name}")
