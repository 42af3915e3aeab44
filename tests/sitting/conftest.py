from contextlib import ExitStack, closing

import pytest

from dicehall.dice.syntax.rule_files import source_of
from dicehall.dice.syntax.sheets import Scope, TextSheet
from dicehall.sitting.memory import Memory
from dicehall.sitting.rulebook import Rulebook
from dicehall.sitting.sitting import Sitting

SHEETS = {
    "mira.dice": "def hp = 48\ndef slots1 = 4\ndef initiative = d1+14\ndef heal = d1+hp",
    "goblin.dice": "def hp = 7\ndef initiative = d1+9\ndef stab = d1+2",
}


@pytest.fixture
def party():
    return Scope(tuple(TextSheet(source_of(text, name)) for name, text in SHEETS.items()))


@pytest.fixture
def open_sitting():
    """Each call is another process's view of the same data folder."""
    with ExitStack() as opened:
        yield lambda *campaign, seed=42, **how: Sitting(
            seed, opened.enter_context(closing(Memory(*campaign, **how)))
        )


@pytest.fixture
def master(open_sitting, party):
    return open_sitting().join(Rulebook(party))
