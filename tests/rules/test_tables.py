"""Random tables, as people keep them."""

import random
from collections import Counter
from fractions import Fraction
from itertools import permutations, product
from pathlib import Path

import pytest

from dicehall import DiceError, Rules, odds, roll

SAVED = Path(__file__).with_name("tables")
GROUND = {"Reeds": Fraction(2, 6), "Open water": Fraction(1, 6), "Mud": Fraction(3, 6)}
ROWS = "1-2,Reeds\n3,Open water\n4-6,Mud\n"
PIPES = "| 1-2 | Reeds |\n| 3 | Open water |\n| 4-6 | Mud |\n"


@pytest.fixture
def load(tmp_path):
    def loaded(suffix, text, encoding="utf-8"):
        (path := tmp_path / f"t{suffix}").write_bytes(text.encode(encoding))
        return Rules.load(path)

    return loaded


def chances(text, rules):
    found = odds(text, rules=rules)
    assert found.exact
    return dict(found.items())


def test_the_saved_tables_have_their_true_odds():
    rules = Rules.load(SAVED)
    assert chances("ground", rules) == GROUND
    assert chances("names", rules) == dict.fromkeys(("Oskel", "Brine", "Old Märta"), Fraction(1, 3))
    sky = {"Fog": Fraction(6, 36), "Drizzle": Fraction(24, 36), "Clear; cold": Fraction(6, 36)}
    assert chances("sky.sky", rules) == chances("sky_over_the_marsh.sky", rules) == sky
    assert roll("sky(4)", rules=rules).result == {"sky": "Fog", "travel": "Half speed"}
    marsh = chances("marsh", rules)
    assert marsh["A bog wyrm"] == Fraction(1, 100)
    assert marsh["5 leeches"] == Fraction(20, 100) * Fraction(4, 16)
    assert marsh['7 eel fishers, "just passing"'] == Fraction(25, 100) / 6
    assert marsh["A sunken punt with 3 wet coins"] == Fraction(9, 100) / 3 / 216
    assert chances("marsh.finds", rules) == chances("finds", rules)


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        (".csv", ROWS),
        (".CSV", f"Roll,Result\n{ROWS}".replace("\n", "\r")),
        (".csv", f"sep=;\nGround;\n;\nW6;Boden\n{ROWS.replace(',', ';')};\n\nFrom my notes\n"),
        (".csv", f"# Ground, by day\nd6,Result\n{ROWS}".replace("\n", "\n\n")),
        (".csv", "Ground,,,\n,,,\n,d6,Result,\n,1-2,Reeds,\n,3,Open water,\n,4-6,Mud,\n"),
        (".csv", '"d6","Result"\n"\'1-2", "Reeds"\n3.0,"Open\nwater"\n"=""4-6""",Mud'),
        (".csv", "Result,Roll (d6)\nReeds,1-2\nOpen water,3\nMud,4-6"),
        (".csv", "Roll (1d6),Result\n4 to 6,Mud\n1 or 2,Reeds\n3,Open water"),
        (".csv", "d6,Result\n2 or less,Reeds\n3,Open water\nd6,Result\n4 or more,Mud"),
        (".csv", 'd6,Result\n"1, 6",Reeds\n2,Open water\n3..5,Mud'),
        (".csv", "d6,Result,d6,Result\n≤2,Reeds,>3,Mud\n3,Open water,,"),
        (".csv", ROWS.replace(",", "\t")),
        (".tsv", "d6\tResult\n１－２\tReeds\n 3 \t Open\xa0water \n4 — 6\tMud"),
        (".txt", ROWS),
        (".txt", f"Roll\tResult\n{ROWS.replace(',', chr(9))}"),
        (".txt", "d6 Ground\n1-2 Reeds\n3 Open\n  water\n4-6 Mud"),
        (".txt", "Ground\n======\n\n1–2. Reeds\n3) Open water\n4-6: Mud"),
        (".txt", "1-2 - Reeds\n3 - Open water\n4-6 - Mud"),
        (".txt", "Reeds\nReeds\nOpen water\nMud\nMud\nMud\n"),
        (".txt", "Ground:\n• Reeds\n• Reeds\n• Open\n  water\n• Mud\n\n• Mud\n• Mud\n"),
        (".txt", f"| d6 | Result |\n|--|--|\n{PIPES}"),
        (".csv", "Name\nReeds\nReeds\nOpen water\nMud\nMud\nMud\n"),
        ("", "# Ground\nReeds\nReeds\nOpen water\nMud\nMud\nMud\n"),
        (
            ".md",
            f"---\ntags:\n- a\n- b\n---\nRoll now.\n| `dice: 1d6` | Result |\n|:-:|--|\n{PIPES}",
        ),
        (".md", f"Ground\n---\n\n|  |  |\n|-|-|\n| **d6** | **Result** |\n{PIPES}"),
        (".md", f"| d6 | Result |\n{PIPES}"),
        (
            ".md",
            "> d6 | Result\n> --- | ---\n> **1-2** | *Reeds*\n> 3 | Open<br>water\n> 4+ | [Mud](m)",
        ),
        (".md", "| 1-2 | Reeds |\n|---|---|\n| 3 | Open water |\n| 4-6 | Mud |"),
        (".md", "# Ground\n<!--\n- old\n-->\n- 1-2: Reeds\n- 3: Open water\n- 4-6: Mud"),
        (".md", "# Ground\n\nSome prose\nin two lines.\n\n1-2 Reeds\n3 Open water\n4-6 Mud"),
        (".markdown", "1. Reeds\n1. Reeds\n1. Open\n   water\n\n1. Mud\n1. Mud\n1. Mud"),
    ],
)
def test_one_table_in_many_forms(load, suffix, text):
    assert chances("t", load(suffix, text)) == GROUND


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_table_is_read_as_spreadsheets_save_it(load, encoding):
    assert roll("t(2)", rules=load(".csv", "1–2,Märta\r\n3,b\r\n", encoding)).result == "Märta"


@pytest.mark.parametrize(
    ("header", "keys", "first"),
    [
        ("d%", ("01-10", "11-00"), Fraction(1, 10)),
        ("d100", ("0", "1-99")[::-1], Fraction(99, 100)),
        ("d100", ("00", "01-99"), Fraction(1, 100)),
        ("d100", ("00-09", "10-99"), Fraction(1, 10)),
        ("d10", ("1-8", "9-0"), Fraction(8, 10)),
        ("d1000", ("001-250", "251-1,000"), Fraction(1, 4)),
        ("2d6", ("6-", "7+"), Fraction(15, 36)),
        ("Roll", ("2-6", "7-12"), Fraction(5, 11)),
        ("d12 + d8", ("2", "3-20"), Fraction(1, 96)),
        ("d6+2", ("3", "4-8"), Fraction(1, 6)),
        ("d6", ("-2-1", "2-9"), Fraction(1, 6)),
        ("d66", ("11-23", "24-66"), Fraction(9, 36)),
        ("d66", ("1-33", "34-66"), Fraction(1, 2)),
        ("Roll", ("11-36", "41-66"), Fraction(1, 2)),
        ("d666", ("111-166", "211-666"), Fraction(1, 6)),
    ],
)
def test_the_headers_dice_roll_it(load, header, keys, first):
    rules = load(".tsv", f"{header}\tResult\n{keys[0]}\ta\n{keys[1]}\tb")
    assert chances("t", rules) == {"a": first, "b": 1 - first}


def test_results_that_are_numbers_and_dice_stay_results(load):
    rules = load(".csv", "d4,Gold\n1,3d1\n2,10\n3,20\n4,30")
    assert chances("t", rules) == dict.fromkeys(("3", "10", "20", "30"), 0.25)


def test_a_row_may_be_blank(load):
    assert chances("t", load(".csv", "1,a\n2,\n3,b")) == dict.fromkeys(
        ("a", "", "b"), Fraction(1, 3)
    )


def test_headings_are_names(load):
    rules = load(
        ".md",
        "# 1. Mira's *Omens* (2d4)\n- notes\n\n| Roll | Omen |\n|-|-|\n| 2 | a |\n| 3-8 | b |\n\n"
        "**Großer Wald:**\n\n- c {Mira's Omens 2}\n\n## Roll\n- e\n## 2d2 Loot\n- f\n- g\n- h\n",
    )
    assert chances("miras_omens", rules)["a"] == Fraction(1, 16)
    assert roll("großer_wald; _roll", rules=rules).result == ("c notes", "e")
    assert chances("loot", rules)["g"] == Fraction(1, 2)
    with pytest.raises(DiceError, match="unknown name"):
        roll("t", rules=rules)


def test_a_spreadsheet_may_hold_several(load):
    rules = load(".csv", f"Day\nd6,Result\n{ROWS}\nNight\nd2,Result\n1,a\n2,b, and c\n")
    assert chances("day", rules) == GROUND
    assert set(chances("night", rules)) == {"a", "b, and c"}


def test_columns_without_numbers_are_fields_of_equal_rows(load):
    rules = load(".csv", 'Name,Daily Pay\nOskel,1d1 sp\n"Brine, Jr",\n')
    assert chances("t.name", rules) == {"Oskel": 0.5, "Brine, Jr": 0.5}
    assert chances("t.daily_pay", rules) == {"1 sp": 0.5, "": 0.5}


@pytest.mark.parametrize(
    ("suffix", "rows"),
    [
        (".txt", ["2 wolves", "3 bears", "10 rats"]),
        (".txt", ["10", "20", "1,000"]),
        (".csv", ["A jar, still humming", "A whistle", "A boot", "A key", "A map"]),
        (".txt", ["Red, wet", "Old, dry", "New, cold"]),
        (".txt", ["Def Leppard", "Hope"]),
    ],
)
def test_a_lists_rows_stay_whole(load, suffix, rows):
    assert set(chances("t", load(suffix, "\n".join(rows)))) == set(rows)


@pytest.mark.parametrize(
    ("cell", "words"),
    [
        ("2d1 wolves, D1 bears and 3W1 Wölfe", "2 wolves, 1 bears and 3 Wölfe"),
        ("2d1 x 1,000gp, 1d1×10 sp, (1d1+2) x 10", "2000gp, 10 sp, 30"),
        ("2d1*10 and 3d1*10, 10 + d1, 4d1kh3!", "20 and 30, 11, 3!"),
        ("{2d1} and [[3d1]] and 1d1/day", "2 and 3 and 1/day"),
        ("{Wild Magic} [[wild_magic]] [[t#Wild Magic|zap]] {dex}", "a a a 3"),
        ("{pay} at {pay.rate}", "Oskel at 2"),
        *((text, text) for text in ("R2-D2 has 3D d20s", "d0, 1 + 2, 1/0, 99999d6")),
        *((text, text) for text in ("{nobody} [[Nobody|him]] {blades} {t(1)} {} {{", "}{ {1/0}")),
        *((text, text) for text in ('"; def x = 1 # =SUM(A1) @me', "let x = 1; <name> [b]c[/b]")),
        ("\x1b[31mred", "�[31mred"),
    ],
)
def test_dice_and_names_in_a_cell_roll_and_the_rest_is_text(load, cell, words):
    others = "# Wild Magic\n- a\n# Pay\n| Who | Rate |\n|-|-|\n| Oskel | 2 |"
    rules = load(".md", f"# Main\n| d1 | Result |\n|-|-|\n| 1 | {cell} |\n{others}")
    assert roll("main", rules=rules, values={"dex": 3}).result == words


def test_a_cell_takes_names_from_its_own_file_first(tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.md").write_text(
            f"# {name}\n- {{finds}} {{hp}}\n# Finds\n- {name}", "utf-8"
        )
    (tmp_path / "README.md").write_text("Only prose.\n\nAnd more.", "utf-8")
    (tmp_path / "mira.txt").write_text("# A rule file by another name\ndef hp = 9", "utf-8")
    assert roll("a; b", rules=Rules.load(tmp_path)).result == ("a 9", "b 9")


def test_a_row_may_roll_its_own_table_again(load):
    rules = load(".txt", "1-2 gold\n3 {t} and {t}")
    results = roll("50x t", rules=rules, rng=random.Random(1)).result
    assert "gold and gold" in results and set(" ".join(results).split()) == {"gold", "and"}


def test_a_number_reads_its_row_or_the_nearest_end():
    rules = Rules.load(SAVED)
    rows = roll("ground(-5); ground(2); ground(3); ground(4); ground(99)", rules=rules).result
    assert rows == ("Reeds", "Reeds", "Open water", "Mud", "Mud")
    assert chances("marsh(d100+10)", rules)["A bog wyrm"] == Fraction(11, 100)


def test_a_draw_gives_different_rows_by_their_weights():
    rules, expected = Rules.load(SAVED), Counter()
    for first, second in permutations(GROUND, 2):
        chance = GROUND[first] * GROUND[second] / (1 - GROUND[first])
        expected[", ".join(sorted((first, second)))] += chance
    assert chances("draw(2, ground)", rules) == expected
    every = "Clear; cold (As usual), Drizzle (As usual), Fog (Half speed)"
    assert roll("let n = 3; draw(n, sky)", rules=rules).result == every
    for text in ("draw(4, ground)", "let n = 4; draw(n, ground)"):
        with pytest.raises(DiceError, match="3"):
            roll(text, rules=rules)


def test_a_whole_d66_table(load):
    rows = "\n".join(
        f"{tens}{units} row {tens}-{units}" for tens, units in product("123456", repeat=2)
    )
    assert set(chances("t", load(".txt", f"d66\n{rows}")).values()) == {Fraction(1, 36)}


@pytest.mark.parametrize(
    ("suffix", "text", "line", "words"),
    [
        (".csv", "d6,Result\n1-2,a\n\n5-6,b", 4, "a gap before this row: no row has 3 to 4"),
        (".csv", "d6,Result\n1-2,a\n3-5,b", 3, "a gap after this row: no row has 6"),
        (".csv", "2d6,Result\n3-6,a\n7+,b", 2, "no row has 2"),
        (".md", "# T\n\n1. a\n2. b\n4. c", 5, "no row has 3"),
        (".md", "# T\n\n|d6|R|\n|-|-|\n|1-3|a|\n|3-6|b|", 6, "3-6 overlaps the 1-3 of line 5"),
        (".txt", "1 a\n2+ b\n5 c", 3, "5 overlaps the 2+ of line 2"),
        (".csv", "d6,Result\n6-1,a", 2, "runs backwards"),
        (".csv", "d6,Result\n1-2,a\nthree,b\n4-6,c", 3, "should start with a number"),
        (".csv", 'd6,Result\n1-2,"a\n3-6,b', 2, "stray quote"),
        (".csv", "Roll\n1-2\n3-6", 2, "nothing beside them"),
        (".csv", "1,a\n2-20000,b", 1, "too many sides"),
        (".txt", "a\n" * 10_001, 10_001, "too many rows"),
        *(
            (".csv", f"d6,Result\n1,a\n{date},b\n5-6,c", 3, f"{date} looks like a range that a")
            for date in ("4-Feb", "Feb-04", "2/4/2026", "2026-02-04", "04. Feb", "46057", "2/4")
        ),
        (".csv", "Roll,Result\n2-Jan,a\n4-Mar,b", 2, "turned into a date"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_fault_has_its_line(load, suffix, text, line, words):
    with pytest.raises(DiceError) as caught:
        load(suffix, text)
    assert (caught.value.line, Path(caught.value.file).name) == (line, f"t{suffix}")
    assert words in caught.value.message


def test_a_file_with_no_table_says_so(load):
    with pytest.raises(DiceError, match="has no table"):
        load(".md", "# Notes\n\nOnly prose.")
