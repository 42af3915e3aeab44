"""A breakdown for a chat message, in the Markdown that Discord and CommonMark share."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from dicehall.dice.core.nodes import Stake
from dicehall.dice.formatting import result_text
from dicehall.dice.roll.breakdown import SCORE_MARKS, as_shown, laid_out, notes
from dicehall.dice.roll.record import Account, RolledDie, Term

# `<` opens a mention or a tag, `:` an emoji or a link, and `&` an entity, each only in some places.
_MARKUP = re.compile(r"[\\*_~`|\[\]]|<(?![\s=\d])|:(?=\S)|&(?=[#\w])")
# Longer than any number, so that only words and fields are ever cut.
_SHORTEST_RESULT = 40
_LONGEST_PLAIN_DIE = 12
_SHORTEST_BREAKDOWN = len("d6 (…) = **1**\n")


class Told(NamedTuple):
    """One roll. Its account is asked for only if there is room to show it."""

    expression: str
    result: object
    stake: Stake | None
    verdict: str
    account: Callable[[], Account]
    phrases: tuple[str, ...]

    @property
    def result_text(self) -> str:
        return ", ".join(self.phrases) or result_text(self.result)


def markdown(rolls: Sequence[Told], comment: str, limit: int) -> str:
    """To fit `limit` it cuts the dice, then the breakdown, the later rolls and last the result."""
    if len(rolls) == 1:
        line = _breakdown(rolls[0], limit, limit) + (f" # {escaped(comment)}" if comment else "")
        if len(line) <= limit:
            return line
    share = max(_SHORTEST_RESULT, limit // 2 // len(rolls))

    def ending(room: int) -> str:
        return f" # {_clipped(comment, max(room, limit // 10))}" if comment else ""

    def whole(room: int) -> str | None:
        lines = (_breakdown(roll, room, max(room, share)) for roll in rolls)
        return _joined(lines, ending(room), limit)

    def brief(room: int) -> str | None:
        lines = (f"{_clipped(r.expression, room)} = {_outcome(r, max(room, share))}" for r in rolls)
        return _joined(lines, ending(room), limit)

    def first(count: int) -> str | None:
        left = len(rolls) - count
        results = (_outcome(roll, share) for roll in rolls[:count])
        return _joined(results, f", … {left:,} more" if left else ending(0), limit, ", ")

    has_room = len(rolls) * _SHORTEST_BREAKDOWN <= limit
    return (
        (has_room and _longest(whole, limit))
        or _longest(brief, limit)
        or _longest(first, min(len(rolls), limit))
        or _clipped(rolls[0].result_text, limit)
    )


def escaped(text: str) -> str:
    """A backslash does not stop @everyone from pinging, and a zero-width space does."""
    return _MARKUP.sub(r"\\\g<0>", text).replace("@", "@\u200b")


def _longest(written: Callable[[int], str | None], most: int) -> str | None:
    """`written(size)` for the largest size, from 1 to `most`, at which it gives any text."""
    if best := written(most):
        return best
    if not (best := written(1)):
        return None
    low, high = 1, most
    while high - low > 1:
        middle = (low + high) // 2
        if text := written(middle):
            best, low = text, middle
        else:
            high = middle
    return best


def _joined(lines: Iterable[str], ending: str, limit: int, between: str = "\n") -> str | None:
    kept, length = [], len(ending) - len(between)
    for line in lines:
        kept.append(line)
        length += len(line) + len(between)
        if length > limit:
            return None
    return between.join(kept) + ending


def _breakdown(roll: Told, room: int, result_room: int) -> str:
    def dice(term: Term) -> str:
        return _dice(term, room)

    account = roll.account()
    terms, target = account.terms, account.target_layout
    line = laid_out(account.layout, terms, dice, _escaped_layout)
    line += _outcome(roll, result_room, laid_out(target, terms, dice, escaped) if target else "")
    return f"{line} ({'; '.join(found)})" if (found := notes(terms)) else line


def _outcome(roll: Told, room: int, target_dice: str = "") -> str:
    result, stake = roll.result, roll.stake
    shown = str(result) if type(result) is int else _clipped(roll.result_text.strip(), room)
    text = f"**{shown}**" if shown else '""'
    return f"{text} {stake.sign} {target_dice}{stake.target}: {roll.verdict}" if stake else text


def _dice(term: Term, room: int) -> str:
    texts: list[str] = []
    length = each = 0
    for die in as_shown(term):
        working = die.working
        if len(working) <= _LONGEST_PLAIN_DIE:
            text = _short_die(working, die.score, die.counts, die.crit or die.fumble)
        else:
            each = each or _room_for_each(term, room)
            working = working if len(working) <= each else _without_its_story(die, each)
            text = _die(working, die.score, die.counts, die.crit or die.fumble)
        if (length := length + len(text)) > room:
            texts.append(f"… {len(term.dice) - len(texts):,} more" if texts else "…")
            break
        texts.append(text)
    return f"({', '.join(texts)})"


def _room_for_each(term: Term, room: int) -> int:
    """The dice share the room, so that one long run of rerolls does not hide all the others."""
    is_tight = sum([len(die.working) for die in term.dice[:room]]) > room
    return max(room // len(term.dice) if is_tight else room, _LONGEST_PLAIN_DIE)


def _without_its_story(die: RolledDie, room: int) -> str:
    if die.word is None:
        return f"…{die.value}"
    return f'"{die.word}"' if len(die.word) <= room else f'"{die.word[:room]}…"'


def _die(working: str, score: int | None, counts: bool, is_extreme: bool) -> str:
    text = escaped(working + SCORE_MARKS[score])
    return f"~~{text}~~" if not counts else f"**{text}**" if is_extreme else text


def _escaped_layout(text: str) -> str:
    return _short_layout(text) if len(text) < 100 else escaped(text)


_short_die = lru_cache(maxsize=2048)(_die)
_short_layout = lru_cache(maxsize=512)(escaped)


def _clipped(text: str, room: int) -> str:
    """Escaped, and cut where that splits no escape."""
    if len(text) <= room and len(whole := escaped(text)) <= room:
        return whole

    def cut(length: int) -> str | None:
        shown = escaped(text[:length].rstrip() + "…")
        return shown if len(shown) <= room else None

    return _longest(cut, room) or "…"
