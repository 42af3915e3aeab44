"""The plain data of a roll: every die, and what happened to it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple, TypeAlias

from dicehall.dice.core.steps import Sort
from dicehall.dice.core.working_pool import Thrown, WorkingPool
from dicehall.dice.roll.term_roller import Logged, TermRoller

# The text of a breakdown around its dice. A number stands for the dice of the term at that index.
Layout: TypeAlias = tuple[str | int, ...]


class RolledDie(NamedTuple):
    """One die of a term.

    `value` is what it counts as. `landed` is the face that came up, before any bound or
    penetration, and `rerolled` the faces thrown out first. A compounded die has several faces in
    `landed`, and their values in `chain`. `exploded` marks a die that an explosion added, and
    `cause` is the index of the die that did it. `working` tells all that, as in `1r6!+3`.

    Under a count, `score` is 1, 0 or -1. A word die has its `word`, the value 0, and the index of
    its face in `landed`. A die that the result does not rest on has `counts` false, and one that a
    rule singles out is `marked`. One that `best` did not keep is `discarded` before that wave.
    """

    value: int
    kept: bool
    exploded: bool
    crit: bool
    fumble: bool
    rerolled: tuple[int, ...]
    chain: tuple[int, ...]
    landed: tuple[int, ...]
    cause: int | None
    working: str = ""
    score: int | None = None
    word: str | None = None
    counts: bool = True
    marked: bool = False
    discarded: int = 0


class Term(NamedTuple):
    """One dice term. `faces` is None for a die numbered from 1 to `sides`.

    `name` is the name that it was rolled under. Its `wave` is one more than that of the latest
    dice that it had to wait for. `order` is 1 or -1 where its dice are shown sorted.
    """

    notation: str
    sides: int
    faces: tuple[int, ...] | tuple[str, ...] | None
    label: str
    multiplier: int
    subtotal: int
    dice: tuple[RolledDie, ...]
    capped: bool
    wild: Literal["success", "failure", ""]
    name: str = ""
    wave: int = 0
    order: int = 0


class Account(NamedTuple):
    """All that a Roll holds besides its result. `target_layout` is for a target that was rolled."""

    terms: tuple[Term, ...]
    modifier: int
    layout: Layout
    target_layout: Layout = ()
    by_label: tuple[tuple[str, int], ...] = ()
    # How the result reads, where that is not field by field.
    phrases: tuple[str, ...] = ()


def term_of(entry: Logged, multiplier: int = 1) -> Term:
    roller, subtotal, thrown = entry
    # One or two dice have few outcomes, so their Terms are worth caching.
    if isinstance(thrown, list) and len(thrown) < 3:
        return _small_term(roller, subtotal, tuple(thrown), multiplier)
    return _term(roller, subtotal, thrown, multiplier)


def _term(
    roller: TermRoller, subtotal: int, thrown: Sequence[int] | WorkingPool, multiplier: int
) -> Term:
    dice, summary = roller.dice, roller.summary
    wild: Literal["success", "failure", ""] = ""
    if isinstance(thrown, WorkingPool):
        rolled = [_die(die, roller) for die in thrown.dice]
        capped, order = thrown.capped, thrown.order
        if summary.explode and summary.explode.wild and rolled:
            lowest, highest = dice.face_ends
            first = rolled[0].value
            wild = "success" if first == highest else "failure" if first == lowest else ""
    else:
        ends, count = dice.face_ends, summary.count
        if dice.steps:
            kept = summary.keep.survivors(thrown) if summary.keep else [True] * len(thrown)
            rolled = [
                _bare_die(value, is_kept, ends, count(value) if count and is_kept else None)
                for value, is_kept in zip(thrown, kept, strict=True)
            ]
        else:
            rolled = [_bare_die(value, True, ends, None) for value in thrown]
        sort = dice.step(Sort) if dice.steps else None
        capped, order = False, 0 if sort is None else -1 if sort.descending else 1
    if dice.words:
        rolled, subtotal = [_word_die(die, dice.words) for die in rolled], 0
    if not roller.has_crits:
        rolled = [die._replace(crit=False, fumble=False) for die in rolled]
    numbers = None if dice.is_numbered else tuple(dice.faces)
    return Term(
        roller.notation,
        len(dice.faces),
        dice.words or numbers,
        dice.label,
        multiplier,
        subtotal * multiplier,
        tuple(rolled),
        capped,
        wild,
        order=order,
    )


_small_term = lru_cache(maxsize=2048)(_term)


@lru_cache(maxsize=4096)
def _bare_die(value: int, kept: bool, ends: tuple[int, int], score: int | None) -> RolledDie:
    crit, fumble = kept and value == ends[1], kept and value == ends[0]
    return RolledDie(
        *(value, kept, False, crit, fumble, (), (), (value,), None),
        *(str(value), score, None, kept, score == 1),
    )


def _die(die: Thrown, roller: TermRoller) -> RolledDie:
    explode = roller.summary.explode
    # A die that no step has touched has three attributes: face, bounded and value.
    if len(vars(die)) == 3 and die.value == die.face and not (explode and explode.merges):
        return _bare_die(die.face, True, roller.dice.face_ends, None)
    links, (lowest, highest) = (die, *die.links), roller.dice.face_ends
    value, score, working = die.value, die.score, "+".join(map(_working, links))
    if score is not None and score == die.worth:
        value, score, working = score, None, working + f"->{score}" * (score != value)
    score = score if die.kept else None
    return RolledDie(
        value=value,
        kept=die.kept,
        exploded=die.cause is not None,
        crit=die.kept and (die.bounded == highest if die.crit is None else die.crit),
        fumble=die.kept and (die.bounded == lowest if die.fumble is None else die.fumble),
        rerolled=tuple([face for link in links for face in link.rerolled]),
        chain=tuple([link.bounded for link in links]) if explode and explode.merges else (),
        landed=tuple([link.face for link in links]),
        cause=die.cause,
        working=working,
        score=score,
        counts=die.kept,
        marked=die.marked or score == 1,
    )


def _working(die: Thrown) -> str:
    text = "r".join(map(str, (*die.rerolled, die.face))) if die.rerolled else str(die.face)
    if die.bounded != die.face:
        text += f"->{die.bounded}"
    return text + "!" * die.exploded + (f"-{die.penalty}" if die.penalty else "")


def _word_die(die: RolledDie, words: tuple[str, ...]) -> RolledDie:
    working = "r".join(f'"{words[face]}"' for face in (*die.rerolled, die.value))
    return die._replace(value=0, crit=False, fumble=False, working=working, word=words[die.value])
