"""The joint odds of two fields of a roll."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from dicehall.chance.answers import answer
from dicehall.chance.budget import MAX_SECONDS
from dicehall.chance.odds import Odds
from dicehall.chance.rules.results import written_order
from dicehall.chance.weights import Weights
from dicehall.dice import DiceError, Parsed
from dicehall.dice.core.constructs import Define, Field, Given, Identifier, Let, Several, Words
from dicehall.dice.core.kinds import TRUTH, WORDS, Kind
from dicehall.dice.core.nodes import Node, Number, Sum

# Neither can be typed, so they meet no name and no words of a user's.
_NAME, _BETWEEN = "the roll", "\0\x1f"


class JointOdds(NamedTuple):
    """`weights` is by a total of each of the `margins`, which for words is an index.

    `together` has the whole weight, the size of a sample, the tail and the condition.
    """

    expression: str
    fields: tuple[str, str]
    margins: tuple[Odds, Odds]
    weights: dict[tuple[int, int], int]
    together: Odds

    def results(self) -> Iterator[tuple[tuple[Any, ...], int]]:
        """Each possible pair of numbers or words, in order, with its weight."""
        for totals, weight in self.weights.items():
            pairs = zip(self.margins, totals, strict=True)
            yield tuple(odds.words[t] if odds.words else t for odds, t in pairs), weight


def joint_odds(
    parsed: Parsed, fields: Sequence[str], roll: int = 0, seconds: float = MAX_SECONDS
) -> JointOdds:
    """Of one of the rolls of `parsed`.

    The two are written into one text, whose odds are found, or sampled, as any words' are.
    """
    rule, fields = parsed.rule, [name.strip().lower() for name in fields]
    if len(fields) != 2 or not all(fields) or fields[0] == fields[1]:
        raise DiceError("a joint table takes the names of two different fields")
    if rule is None or not isinstance(rule.kinds[roll], tuple):
        raise DiceError("a joint table needs a roll with fields, such as a: d6, b: d8")
    known = dict(_leaves(rule.kinds[roll]))
    for name in fields:
        if name not in known:
            raise DiceError(f"there is no field {name[:30]}; there are {', '.join(known)}")
    kinds = [known[name] for name in fields]
    text = Words(tuple(map(_read, fields, kinds)), ("", _BETWEEN, ""))
    chosen = list(_rolls(parsed.tree))[roll] if rule.texts else parsed.tree
    both = Parsed(Let((chosen, text), _NAME), None, "", parsed.scope, parsed.limits, parsed.typed)
    together = answer(both, seconds)[0][1]
    assert isinstance(together, Odds)

    weights = [weight for _, weight in together.weighted()]
    columns = zip(*(words.split(_BETWEEN, 1) for words in together.words), strict=True)
    margins, totals = [], []
    for kind, column in zip(kinds, columns, strict=True):
        words = tuple(sorted(set(column), key=written_order(rule))) if kind is WORDS else ()
        places = {each: place for place, each in enumerate(words)}
        totals.append([places[each] if words else int(each) for each in column])
        sums: Counter[int] = Counter()
        for total, weight in zip(totals[-1], weights, strict=True):
            sums[total] += weight
        margins.append(Odds(Weights.of(sums), words=words, is_truth=kind is TRUTH))
    pairs = sorted(zip(zip(totals[0], totals[1], strict=True), weights, strict=True))
    expression = rule.texts[roll] if rule.texts else parsed.text
    names = fields[0], fields[1]
    return JointOdds(expression, names, (margins[0], margins[1]), dict(pairs), together)


def _leaves(kind: Kind, path: str = "") -> Iterator[tuple[str, Kind]]:
    if not isinstance(kind, tuple):
        yield path, kind
        return
    for name, inner in kind:
        yield from _leaves(inner, f"{path}.{name}" if path else name)


def _read(path: str, kind: Kind) -> Node:
    node: Node = Identifier((), _NAME)
    for name in path.split("."):
        node = Field((node,), name)
    # A truth is written as 0 or 1 once it is added to.
    return Sum((node, Number(0))) if kind is TRUTH else node


def _rolls(node: Node) -> Iterator[Node]:
    """Each of several rolls, under the names and conditions that lead to it."""
    if isinstance(node, Let | Define | Given):
        *head, last = node.operands
        yield from (node.over((*head, roll)) for roll in _rolls(last))
    elif isinstance(node, Several):
        for roll in node.operands:
            yield from _rolls(roll)
    else:
        yield node
