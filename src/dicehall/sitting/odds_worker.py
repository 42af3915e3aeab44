"""What an odds watcher asks of its second process, and what comes back."""

import os
import sys
from importlib import import_module
from typing import NamedTuple

from dicehall.charts.digest import Digest
from dicehall.charts.report import figures
from dicehall.dice import Parsed


class Part(NamedTuple):
    """The odds of a roll, or of one of its fields."""

    digest: Digest
    figures: list[str]
    """Made here, because a sample's intervals take a pass over every total."""
    rolls: list[int]
    """Which of several rolls it is for: more than one, if a roll is repeated."""


class Answer(NamedTuple):
    parts: list[Part]

    @property
    def digest(self) -> Digest:
        return self.parts[0].digest


def load() -> None:
    if sys.platform != "win32":
        # Frames come first.
        os.nice(10)
    import_module("dicehall.chance.answers")


def answer_for(parsed: Parsed) -> Answer:
    from dicehall.chance.answers import answer
    from dicehall.charts.digesting import digests_of

    rolls = digests_of(answer(parsed, brief=True))
    alike: dict[int, list[int]] = {}
    for index, fields in enumerate(rolls):
        alike.setdefault(id(fields), []).append(index)
    return Answer(
        [Part(each, figures(each), same) for same in alike.values() for each in rolls[same[0]]]
    )
