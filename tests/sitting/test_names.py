"""Completing names, and saving definitions into the user's own file."""

import os

import pytest

from dicehall.dice import DiceError, evaluate
from dicehall.dice.core.functions import function_help
from dicehall.dice.syntax.sheets import FileSheet, Scope, ValueSheet
from dicehall.sitting.completion import offer_at
from dicehall.sitting.rulebook import Rulebook

SHEET = """def dex = 3
def con = 1
def concentration = d20
# Swing it.
def sword(ac, advantage=0) = d20 + ac
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "new folder" / "rules.dice"


@pytest.fixture
def book(path):
    return Rulebook(Scope((ValueSheet((("luck", "1"),), "--set"), FileSheet(str(path), True))))


def write(path, data):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(data.encode() if isinstance(data, str) else data)


def save(book, text):
    return [note for entry in book.definitions_in(text) for note in book.save(entry)]


@pytest.mark.parametrize(
    ("typed", "rest", "about", "parameter"),
    [
        ("d20+de|", "x", "dex", ""),
        ("d20+@D|", "", None, ""),
        ("d20+DEX|", "", "dex", ""),
        ("con|", "centration", "con", ""),
        ("sw|", "ord()", "sword", ""),
        ("sw|(12)", "ord", "sword", ""),
        ("sword(|)", "", "sword", "ac"),
        ("sword(max(1, 2), |", "", "sword", "advantage"),
        ("sword(12, adv|)", "antage=", "sword", "advantage"),
        ("sword(advantage=|", "", "sword", "advantage"),
        ("dnd_attack(1, 2, d{1,2|", "", "dnd_attack", "weapon"),
        ("sword(12)|", "", None, ""),
        ("cou|", "nt()", "count", ""),
        *((text, "", None, "") for text in ("d|", "d6|", "4d6ro|", "d6!co|", "a or|", "sw|x")),
        *((text, "", None, "") for text in ("d6 # sw|", "d6[sw|", '"a sw|')),
    ],
)
def test_what_is_offered(book, path, typed, rest, about, parameter):
    write(path, SHEET)
    offer = offer_at(typed.replace("|", ""), typed.index("|"), book.names)
    assert (offer.rest, offer.about and offer.about.name, offer.parameter) == (
        rest,
        about,
        parameter,
    )


def test_every_function_has_help(book):
    for name in function_help():
        assert offer_at(f"{name}(", 99, book.names).about.help


def test_a_sheet_changed_in_an_editor_is_picked_up_and_so_is_its_fault(book, path):
    for value in (3, 4):
        write(path, f"def dex = {value}")
        os.utime(path, (value, value))
        assert evaluate(book.parse("dex")).total == value
    write(path, "\ndef dex = ?")
    with pytest.raises(DiceError, match="line 2"):
        book.parse("dex")
    assert evaluate(book.parse("d1")).total == 1 and "pbta" in [each.name for each in book.names()]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("# Mine\n\ndef a = 1", "# Mine\n\ndef a = 1\ndef x = 9\n"),
        ("def a = 1\n# The end\n", "def a = 1\n# The end\n\ndef x = 9\n"),
        (
            "# Help\nDEF X = 1  # belt\n\n# Next\ndef b=x",
            "# Help\ndef x = 9  # belt\n\n# Next\ndef b=x",
        ),
        ("def x(n) =\n  # why\n  n + 1\n# Next\ndef b = 1\n", "def x = 9\n# Next\ndef b = 1\n"),
        ("def a = 1; def x = 2; def b = 3\n", "def a = 1; def x = 9\ndef b = 3\n"),
        ("# def x = 1\ndef xx = 1\ndef x = 1\n", "# def x = 1\ndef xx = 1\ndef x = 9\n"),
        ("# é\ndef x = d6[a#b]\n", "# é\ndef x = 9\n"),
    ],
)
@pytest.mark.parametrize(
    ("encoding", "end"),
    [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r")],
)
def test_saving_leaves_the_rest_of_the_file_as_written(book, path, before, after, encoding, end):
    write(path, before.replace("\n", end).encode(encoding))
    save(book, "def x = 9")
    assert path.read_bytes() == after.replace("\n", end).encode(encoding)
    assert evaluate(book.parse("x")).total == 9 and list(path.parent.iterdir()) == [path]


def test_what_saving_says(book, path):
    assert save(book, "def x = d6; x + x") == save(book, "d6") == [] and not path.exists()
    assert save(book, " Def hit(n) = (n)d6 ") == [f"Saved hit(n) in {path}"]
    assert save(book, "def hit = dnd_atack")[1:] == [
        "But it cannot be rolled yet: unknown name 'dnd_atack'; the nearest is dnd_attack.",
        "It was: Def hit(n) = (n)d6",
    ]
    assert "hides it" in save(book, "def luck = 2")[1]


def test_a_file_with_a_fault_is_not_touched(book, path):
    write(path, "def a = ?")
    with pytest.raises(DiceError, match="line 1"):
        save(book, "def x = 1")
    assert path.read_text() == "def a = ?"


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege")
def test_a_linked_file_stays_linked(book, path, tmp_path):
    write(real := tmp_path / "dotfiles" / "dice", "def a = 1\n")
    real.chmod(0o600)
    path.parent.mkdir()
    path.symlink_to(real)
    save(book, "def b = 2")
    assert real.read_text() == "def a = 1\ndef b = 2\n" and real.stat().st_mode & 0o777 == 0o600
