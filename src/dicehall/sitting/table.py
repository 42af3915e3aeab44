"""The counters and the turn order, as plain data that never changes in place."""

import json
from collections.abc import Collection, Iterable
from typing import NamedTuple

HIT_POINTS = "hp"


class Counter(NamedTuple):
    name: str
    value: int
    full: int
    """What it started from, or the most that it has been set to."""
    hidden: bool = False

    @property
    def reading(self) -> str:
        """`31/48` while some of it is spent."""
        return f"{self.value}/{self.full}" if self.value < self.full > 0 else str(self.value)


class Combatant(NamedTuple):
    name: str
    initiative: int
    is_copy: bool = False
    """One of `3x goblin`. It loses its turns at 0 hit points, and its counters with the fight."""


class TurnOrder(NamedTuple):
    combatants: tuple[Combatant, ...] = ()
    turn: int = 0
    """The place of the one who acts now."""
    round: int = 0
    """From 1, and 0 when there is no fight."""

    @property
    def current(self) -> Combatant | None:
        return self.combatants[self.turn] if self.combatants else None

    @property
    def names(self) -> list[str]:
        return [each.name for each in self.combatants]


class TableState(NamedTuple):
    counters: tuple[Counter, ...] = ()
    """Oldest first."""
    order: TurnOrder = TurnOrder()
    number: int = 0
    """It grows with each change."""

    def counter(self, name: str) -> Counter | None:
        return next((each for each in self.counters if each.name == name), None)

    def counters_of(self, name: str) -> list[Counter]:
        """A combatant's: `mira` has `mira.hp` and `mira.slots1`, and a counter `mira` too."""
        return [each for each in self.counters if each.name.partition(".")[0] == name]

    def hit_points(self, name: str) -> Counter | None:
        return self.counter(name) or self.counter(f"{name}.{HIT_POINTS}")

    def with_counters(self, counters: Iterable[Counter]) -> "TableState":
        """One that is there already keeps its place."""
        by_name = {each.name: each for each in (*self.counters, *counters)}
        return self._replace(counters=tuple(by_name.values()))

    def without_counters(self, names: Collection[str]) -> "TableState":
        return self._replace(counters=tuple(c for c in self.counters if c.name not in names))

    def for_players(self) -> "TableState":
        return self._replace(counters=tuple(each for each in self.counters if not each.hidden))

    def to_json(self) -> str:
        """Without its `number`."""
        combatants, turn, round = self.order
        data = {"counters": self.counters, "combatants": combatants, "turn": turn, "round": round}
        return json.dumps(data, separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str, number: int = 0) -> "TableState":
        """Raises ValueError, TypeError or KeyError for text that `to_json` did not write."""
        if not text:
            return cls(number=number)
        data = json.loads(text)
        counters = [Counter(str(n), int(v), int(f), bool(h)) for n, v, f, h in data["counters"]]
        combatants = [Combatant(str(n), int(i), bool(c)) for n, i, c in data["combatants"]]
        order = TurnOrder(tuple(combatants), int(data["turn"]), int(data["round"]))
        if not 0 <= order.turn < max(len(combatants), 1):
            raise ValueError("it is nobody's turn")
        return cls(tuple(counters), order, number)
