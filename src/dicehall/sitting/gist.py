"""The few figures of a roll's odds that are told beside it as it is typed."""

from typing import NamedTuple

from dicehall.charts.digest import Digest
from dicehall.charts.lines import decimal
from dicehall.charts.report import chance_text
from dicehall.dice.text import printable
from dicehall.sitting.odds_worker import Answer

_MOST_TOLD = 6


class Figure(NamedTuple):
    name: str
    value: str
    weight: float
    """Where room is short, the lightest goes first: means, and then the rarest outcomes."""


def main_figures(answer: Answer) -> list[Figure]:
    """The chance of each stake; or else of each outcome, and the mean of each other field."""
    digests = [part.digest for part in answer.parts]
    stakes = [chance_text(each.chance, each.samples) for each in digests if each.chance is not None]
    if stakes:
        return [Figure("chance", ", ".join(stakes[:_MOST_TOLD]), 1)]
    fields = [part.digest for part in answer.parts if part.rolls == answer.parts[0].rolls]
    lead = next((each for each in fields if each.field == "outcome"), fields[0])
    alone = len(fields) == len(digests)
    about = "" if lead.samples is None else "~"
    figures = _chances(lead, about) if lead.outcomes else []
    figures += [
        Figure(
            f"mean {each.field}".rstrip(), about + decimal(round(each.mean, 1)), 2 * (each is lead)
        )
        for each in fields
        if not each.outcomes and (each.field or (alone and each.low < each.high))
    ]
    heaviest = sorted(figures, key=lambda figure: -figure.weight)[:_MOST_TOLD]
    return [figure for figure in figures if figure in heaviest]


def _chances(digest: Digest, about: str) -> list[Figure]:
    chances = dict(zip(digest.totals, digest.exactly, strict=True))
    if digest.is_truth:
        return [Figure(digest.field or "chance", chance_text(chances.get(1, 0), digest.samples), 1)]
    likeliest = sorted(sorted(chances, key=lambda total: -chances[total])[:_MOST_TOLD])
    return [
        Figure(
            printable(digest.words[total]) or "blank",
            about + _rounded(chances[total]),
            chances[total],
        )
        for total in likeliest
    ]


def _rounded(chance: float) -> str:
    return "<1%" if chance < 0.01 else ">99%" if 0.99 < chance < 1 else f"{chance:.0%}"
