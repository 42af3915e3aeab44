"""Several rolls as a table, in plain data that any view can lay out."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from dicehall.arena.colours import Colour, Dye
from dicehall.arena.pieces import Piece, dyes_of_rolls, shared_terms
from dicehall.arena.result import (
    counted,
    has_total,
    label_totals,
    number_fields,
    outcome_colours,
    outcome_word,
    phrases,
    working,
)
from dicehall.dice import Roll

MOST_ROWS = 200
_MOST_OUTCOMES, _LONGEST_OUTCOME = 6, 24
# A field such as `to_hit` or `score` means nothing when it is added up.
_ADDS_UP = re.compile(r"(?:.*_)?(?:damage|harm|healing|hp|xp|gold|\w*[^isu]s)")


class Row(NamedTuple):
    title: str
    """Its number, or whose it is."""
    dye: Dye | None
    """The colour of its own dice."""
    cells: tuple[str, ...]
    """The outcome, the other fields and the verdict, to stand in columns."""
    colour: Colour
    """The same for every row with this outcome."""
    working: str
    """The breakdown, without what is `shared`."""


class Shared(NamedTuple):
    text: str
    dye: Dye | None


class Rows(NamedTuple):
    rows: tuple[Row, ...]
    """At most `MOST_ROWS`."""
    length: int
    """How many rolls there are."""
    shared: tuple[Shared, ...]
    """The dice of each `let` that several of the rolls use."""
    sum: str
    """Such as "2 hits, 1 miss, 11 damage". Empty if nothing adds up."""


def rows_of(roll: Roll, pieces: Sequence[Piece] = (), titles: Sequence[str] = ()) -> Rows:
    parts = roll.rolls[:MOST_ROWS]
    clauses = [working(part).split("; ") for part in parts]
    shared = _shared(roll, pieces, Counter(c for told in clauses for c in dict.fromkeys(told[:-1])))
    dyes, colours = dyes_of_rolls(roll, pieces), outcome_colours(parts)
    rows = []
    for index, (part, told) in enumerate(zip(parts, clauses, strict=True)):
        own = "; ".join([*(each for each in told[:-1] if each not in shared), told[-1]])
        # One label's total is the result over again.
        totals = label_totals(part) if len(part.by_label) > 1 else []
        details = "  ·  ".join(filter(None, (", ".join(totals), own)))
        cells = (*phrases(part), *filter(None, [part.verdict]))
        title = titles[index] if titles else str(index + 1)
        rows.append(Row(title, dyes.get(index), cells, colours[index], details))
    total = "" if titles else _sum(roll.rolls)
    return Rows(tuple(rows), len(roll.rolls), tuple(map(Shared._make, shared.items())), total)


def _shared(roll: Roll, pieces: Sequence[Piece], uses: Counter[str]) -> dict[str, Dye | None]:
    """Two rolls' own dice may fall alike, so a clause must also be about dice that they share."""
    dyes = {piece.place[0]: piece.dye for piece in pieces if piece.place}
    terms = [(roll.terms[number], dyes.get(number)) for number in sorted(shared_terms(roll))]
    found: dict[str, Dye | None] = {}
    for clause in (clause for clause, count in uses.items() if count > 1):
        for term, dye in terms:
            if clause.startswith(f"{term.name}: "):
                found.setdefault(clause, dye)
    return found


def _sum(parts: Sequence[Roll]) -> str:
    outcomes = Counter(filter(None, map(outcome_word, parts)))
    if len(outcomes) > _MOST_OUTCOMES or any(len(each) > _LONGEST_OUTCOME for each in outcomes):
        outcomes.clear()
    told = [counted(count, word) for word, count in outcomes.most_common()]
    fields = [number_fields(part) for part in parts]
    # Which strikes hit is not known until the AC is.
    if not any("to_hit" in each for each in fields):
        names = dict.fromkeys(name for each in fields for name in each if _ADDS_UP.fullmatch(name))
        totals = {name: sum(each.get(name, 0) for each in fields) for name in names}
        told += [f"{total} {name.replace('_', ' ')}" for name, total in totals.items()]
    if not told and all(has_total(p) and p.expression == parts[0].expression for p in parts):
        told.append(f"total {sum(part.total for part in parts)}")
    return ", ".join(told)
