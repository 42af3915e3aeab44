"""A roll on one line: `4d6dl1 (6, 4, [1], 3) + 2 = 15 vs 14: success by 1`."""

from __future__ import annotations

from collections.abc import Callable

from dicehall.dice.core.nodes import Stake
from dicehall.dice.formatting import result_text
from dicehall.dice.roll.record import Account, Layout, RolledDie, Term

CAPPED = "explosions stopped at their cap"
SCORE_MARKS = {1: "*", -1: "f", 0: "", None: ""}


def breakdown(account: Account, result: object, stake: Stake | None, verdict: str) -> str:
    terms = account.terms
    line = laid_out(account.layout, terms, _dice_text)
    line += (
        str(result) if type(result) is int else ", ".join(account.phrases) or result_text(result)
    )
    if stake:
        target = laid_out(account.target_layout, terms, _dice_text)
        line += f" {stake.sign} {target}{stake.target}: {verdict}"
    for term in terms:
        if term.wild or term.capped:
            return f"{line} ({'; '.join(notes(terms))})"
    return line


def laid_out(
    layout: Layout,
    terms: tuple[Term, ...],
    dice_text: Callable[[Term], str],
    plain: Callable[[str], str] = str,
) -> str:
    text = ""
    for part in layout:
        text += plain(part) if isinstance(part, str) else dice_text(terms[part])
    return text


def notes(terms: tuple[Term, ...]) -> list[str]:
    found = [f"wild die: {term.wild}" for term in terms if term.wild]
    return [*found, CAPPED] if any(term.capped for term in terms) else found


def as_shown(term: Term) -> list[RolledDie] | tuple[RolledDie, ...]:
    if not term.order:
        return term.dice
    return sorted(term.dice, key=lambda die: (die.value, die.word), reverse=term.order < 0)


def _dice_text(term: Term) -> str:
    texts = [
        die.working + SCORE_MARKS[die.score] if die.kept else f"[{die.working}]"
        for die in (as_shown(term) if term.order else term.dice)
    ]
    return f"({', '.join(texts)})"
