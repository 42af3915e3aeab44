"""How one kind of value stands in for another: the nodes that the resolver puts in to change it."""

from __future__ import annotations

from typing import Any, Self

from dicehall.dice.core.constructs import Computed, Construct, Given, If, Let, Lookup, Write
from dicehall.dice.core.forms import Retry
from dicehall.dice.core.kinds import NUMBER, PENDING, POOL, TRUTH, WORD_POOL, WORDS, Kind, described
from dicehall.dice.core.nodes import Dice, Node
from dicehall.dice.core.pools import Pool


class Conversion(Construct):
    @classmethod
    def of(cls, operand: Node) -> Self:
        return cls((operand,)).placed_like(operand)

    def convert(self, value: Any) -> Any:
        raise NotImplementedError

    def spell(self, write: Write) -> str:
        return write(self.operands[0])


class TermAsPool(Conversion):
    """A term's kept dice, which the evaluator takes from its log."""

    def stands_for(self) -> Node:
        return self.operands[0]


class PoolTotal(Conversion):
    def convert(self, value: Pool | int) -> int:
        # The odds may hold a pool as its total already.
        return value if isinstance(value, int) else value.total()

    def stands_for(self) -> Node:
        return self.operands[0]


class PoolAsWords(Conversion):
    def convert(self, value: Pool) -> str:
        return ", ".join(filter(None, reversed(value.values)))


class WordsAsPool(Conversion):
    def convert(self, value: str) -> Pool:
        return Pool.of([value])


class TruthAsWords(Conversion):
    def convert(self, value: int) -> str:
        return "yes" if value else "no"


class NumberAsWords(Conversion):
    def convert(self, value: int) -> str:
        return str(int(value))


def as_number(node: Node, kind: Kind) -> Node:
    if kind in (NUMBER, TRUTH, PENDING):
        return node
    if kind is POOL:
        return total_of(node)
    if isinstance(kind, tuple):
        raise node.blamed(f"this gives {described(kind)}; read one, as in (...).{kind[0][0]}")
    advice = '; count them, as in count(p has "hit")' if kind is WORD_POOL else ""
    raise node.blamed(f"this gives {described(kind)}, where a number is needed{advice}")


def as_pool(node: Node, kind: Kind, needs: str, takes_words: bool = True) -> tuple[Node, Kind]:
    """`needs` begins the message for what is not a pool."""
    if kind is WORDS and takes_words:
        return WordsAsPool.of(node), WORD_POOL
    if kind not in (POOL, PENDING, WORD_POOL if takes_words else POOL):
        advice = "; braces make a pool of totals, as in {a, b}" * (kind in (NUMBER, TRUTH))
        raise node.blamed(f"{needs}, not {described(kind)}{advice}")
    return node, kind


def as_member(node: Node, kind: Kind) -> tuple[Node, Kind]:
    """A roll as one die of a pool, and the kind of that pool."""
    node, kind = settled(node, kind)
    return (node, WORD_POOL) if kind is WORDS else (as_number(node, kind), POOL)


def total_of(pool: Node) -> Node:
    """The total is taken as far down as it can be, so that a term stays a plain term."""
    if isinstance(pool, TermAsPool):
        return pool.operands[0]
    if isinstance(pool, Dice | Computed):
        return pool
    if not isinstance(pool, If | Let | Lookup | Given | Retry):
        return PoolTotal.of(pool)
    results = result_places(pool)
    return pool.over(total_of(n) if i in results else n for i, n in enumerate(pool.operands))


def result_places(node: If | Let | Lookup | Given | Retry) -> range:
    """The places of the operands whose value becomes the node's own."""
    if isinstance(node, Lookup):
        return range(2, len(node.operands), 2)
    return range(not isinstance(node, Retry), len(node.operands))


def settled(node: Node, kind: Kind) -> tuple[Node, Kind]:
    """A pool as a result is its total, or its words."""
    if kind is POOL:
        return total_of(node), NUMBER
    return (PoolAsWords.of(node), WORDS) if kind is WORD_POOL else (node, kind)


def as_words(node: Node, kind: Kind) -> Node:
    node, kind = settled(node, kind)
    if kind in (WORDS, PENDING):
        return node
    return (TruthAsWords if kind is TRUTH else NumberAsWords).of(as_number(node, kind))
