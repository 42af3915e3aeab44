"""Completing names, and saving definitions into the user's own file."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from dicehall.dice import DiceError, evaluate
from dicehall.dice.core.functions import function_help
from dicehall.dice.syntax.sheets import FileSheet, Scope, ValueSheet, file_sheets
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
    assert evaluate(book.parse("x")).total == 9 and not list(path.parent.glob("*.[0-9]*"))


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


@pytest.mark.parametrize(
    "definition",
    [
        "def gob1 = gob1 - 3",
        "def gob1 = d6 + gob1",
        "def gob1 = if d6 > 3 then gob1 else 1 + gob1",
        "def gob1 = twice",
        "def gob1(n) = gob1(n - 1)",
        "def gob1 = 1 / (7 - 7)",
        "def gob1 = 'a' + 1",
    ],
)
def test_a_definition_that_can_never_roll_is_refused(book, path, definition):
    write(path, text := "def gob1 = 7\ndef twice = 2 * gob1\n")
    with pytest.raises(DiceError, match="could never roll"):
        save(book, definition)
    assert path.read_text() == text


@pytest.mark.parametrize(
    "definition",
    [
        "def go = if d100 == 100 then 1 else 1 + go",
        "def go = if d100 == 1 then 5 else go + go",
        "def go = d2 == 1 or go",
        "def go(n) = 10 / (n - 2)",
    ],
)
def test_one_that_sometimes_rolls_is_saved(book, path, definition):
    assert len(save(book, definition)) == 1 and definition in path.read_text()


_SAVING = """
import sys
from dicehall.dice.syntax.sheets import FileSheet, Scope
from dicehall.sitting.rulebook import Rulebook
book = Rulebook(Scope((FileSheet(sys.argv[1], True),)))
print(flush=True)
input()
for n in range(15):
    book.save(*book.definitions_in(f"def {sys.argv[2]}{n} = {n}"))
"""


def test_processes_that_save_at_once_lose_nothing(path):
    command = [sys.executable, "-c", _SAVING, str(path)]
    savers = [subprocess.Popen([*command, name], stdin=-1, stdout=-1) for name in "ab"]
    for saver in savers:
        saver.stdout.readline()
    for saver in savers:
        saver.stdin.write(b"\n")
        saver.stdin.flush()
    assert [(saver.communicate(), saver.returncode)[1] for saver in savers] == [0, 0]
    assert len(path.read_text().splitlines()) == 30


@pytest.fixture
def reader(path, monkeypatch):
    """Holds the file open. Elsewhere than on Windows, its refusal to replace one is imitated."""
    write(path, "def a = 1\n")
    replace = Path.replace

    def refusing(draft, target):
        if not file.closed:
            raise PermissionError(13, "Access denied")
        replace(draft, target)

    if sys.platform != "win32":
        monkeypatch.setattr(Path, "replace", refusing)
    with path.open() as file:
        yield file


def test_a_save_waits_for_a_reader_to_let_go(book, path, reader, monkeypatch):
    monkeypatch.setattr("dicehall.storage.drafts.sleep", lambda _: reader.close())
    save(book, "def b = 2")
    assert path.read_text() == "def a = 1\ndef b = 2\n"


def test_a_reader_that_never_lets_go_leaves_the_file_as_it_was(book, path, reader, monkeypatch):
    monkeypatch.setattr("dicehall.storage.drafts.sleep", lambda _: None)
    with pytest.raises(DiceError, match=r"cannot write .*denied"):
        save(book, "def b = 2")
    assert path.read_text() == "def a = 1\n"


@pytest.mark.parametrize(
    ("typed", "rest"),
    [
        ("/", "init "),
        ("/NE", "xt"),
        ("/r", ""),
        ("d20/ne", ""),
        ("mi", "ra."),
        ("mira.sl", "ots1"),
        ("/init 3x gob", "lin"),
        ("/drop og", "re"),
        ("d20 + lu", "ck_points"),
    ],
)
def test_commands_sheets_and_counters_complete(master, typed, rest):
    master.enter("ogre, luck_points = 3")
    assert master.rulebook.offer(typed, len(typed)).rest == rest


def test_a_campaign_remembers_the_sheets_that_are_loaded(open_sitting, tmp_path):
    write(sheet := tmp_path / "foes" / "ogre.dice", "def club = 9d1")
    seat = (sitting := open_sitting("keep")).join(Rulebook(Scope(())))
    seat.enter(f"/load {sheet}")
    assert seat.enter("ogre.club")[0].roll.total == 9 and sitting.memory.sheets() == [str(sheet)]
    with pytest.raises(DiceError, match="no command /load"):
        sitting.join(Rulebook(Scope(())), "guest", host=False).enter(f"/load {sheet}")
    seat.enter("/unload ogre")
    assert not sitting.memory.sheets() and not seat.rulebook.defines("club")


def test_opening_and_completing_read_only_part_of_a_huge_sheet(tmp_path):
    lines = [f"def blow{n} = d{0 if n == 8000 else 6} + 1" for n in range(9000)]
    (path := tmp_path / "big.dice").write_text("\n".join(lines))
    book = Rulebook(Scope(file_sheets([str(path)])))
    assert not book.fault(quick=True)
    assert book.offer("blo", 3).about.name == "blow0"
    assert book.offer("big.blow8999", 12).about.name == "big.blow8999"
    assert "line 8001" in book.fault()
