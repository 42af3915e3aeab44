"""What Dice Lab reads off its rolls: one Reading for each field of each different roll."""

from array import array
from collections import Counter
from collections.abc import Iterator

from dicehall.dice import Parsed, Roll
from dicehall.dice.core.constructs import Given, Let, Several
from dicehall.dice.core.forms import Retry
from dicehall.dice.core.nodes import Node
from dicehall.dice.formatting import result_text

# A table may give different words each time. Any beyond these are counted, and not kept.
_MOST_OUTCOMES = 2000


class Reading:
    """Numbers go into `totals`, and words, yes and no into `outcomes`.

    `place` is which of several rolls it is for, and its field, with dots between nested names.
    """

    def __init__(self, place: tuple[int, str], title: str) -> None:
        self.place, self.title = place, title
        self.made = 0
        self.totals = array("q")
        self.outcomes: Counter[str] = Counter()
        self._sum = self._squares = self._staked = self._successes = 0

    @property
    def mean(self) -> float:
        return self._sum / self.made

    @property
    def deviation(self) -> float:
        return float((self._squares * self.made - self._sum**2) ** 0.5 / self.made)

    @property
    def success_rate(self) -> float | None:
        return self._successes / self._staked if self._staked else None

    def add(self, value: object, success: bool | None) -> None:
        self.made += 1
        if type(value) is int:
            self.totals.append(value)
            self._sum += value
            self._squares += value**2
        elif (name := result_text(value)) in self.outcomes or len(self.outcomes) < _MOST_OUTCOMES:
            self.outcomes[name] += 1
        if success is not None:
            self._staked += 1
            self._successes += success


class Readings:
    """The repeats of a roll, as in `6x 4d6dl1`, are read together."""

    def __init__(self, parsed: Parsed) -> None:
        firsts: dict[Node, int] = {}
        rolls = _rolls(parsed.rule.tree) if parsed.rule else [parsed.tree]
        self._firsts = [firsts.setdefault(roll, index) for index, roll in enumerate(rolls)]
        self._found: dict[tuple[int, str], Reading] = {}

    def listed(self) -> list[Reading]:
        return list(self._found.values())

    def add(self, whole: Roll) -> int:
        """Returns how many values it had."""
        count = 0
        for first, roll in zip(self._firsts, whole.rolls or [whole], strict=True):
            for field, value in _fields(roll.result):
                if (reading := self._found.get(place := (first, field))) is None:
                    title = " ".join(filter(None, (roll.expression * bool(whole.rolls), field)))
                    reading = self._found[place] = Reading(place, title)
                reading.add(value, roll.success)
                count += 1
        return count


def _rolls(tree: Node) -> list[Node]:
    while isinstance(tree, Let | Given | Retry):
        tree = tree.operands[-1]
    return (
        [*tree.operands[:-1], *_rolls(tree.operands[-1])] if isinstance(tree, Several) else [tree]
    )


def _fields(result: object, path: str = "") -> Iterator[tuple[str, object]]:
    if not isinstance(result, dict):
        yield path, result
        return
    for name, value in result.items():
        yield from _fields(value, f"{path}.{name}" if path else name)
