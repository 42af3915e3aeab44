"""Several rolls as a table."""

from random import Random

import pytest

from dicehall.arena.pieces import pieces_of
from dicehall.dice import evaluate, parse_text
from dicehall.sitting.rows import rows_of


@pytest.mark.parametrize("seed", range(8))
def test_a_fireball_is_told_once_and_each_row_has_its_own_die(seed):
    roll = evaluate(parse_text("let harm=8d6; 6x dnd_save(2,15,harm)"), Random(seed))
    pieces = pieces_of(roll)
    table = rows_of(roll, pieces)
    (shared,) = table.shared
    assert shared.text.startswith("harm: 8d6 (") and shared.dye == pieces[0].dye
    assert [row.dye for row in table.rows] == [piece.dye for piece in pieces[8:]]
    for row, piece in zip(table.rows, pieces[8:], strict=True):
        assert f"d20 ({piece.reading})" in row.working and "8d6" not in row.working
    assert table.sum.endswith(f", {sum(each['damage'] for each in roll.result)} damage")
    assert len({row.colour for row in table.rows}) == len({row.cells[0] for row in table.rows})


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("2x (outcome: 'hit', damage: 4); outcome: 'miss', damage: 3", "2 hits, 1 miss, 11 damage"),
        ("3x d1 vs 2; d1 vs 1", "3 failures, 1 success"),
        ("3x 2d1", "total 6"),
        ("d1; 2d1", ""),
        ("2x d{'wolf'}", "2 × wolf"),
        ("2x (to_hit: d20, damage: d6)", ""),
        ("500x (hits: d1, score: 7)", "500 hits"),
    ],
)
def test_sums(text, told):
    assert rows_of(evaluate(parse_text(text))).sum == told


def test_dice_that_only_fall_alike_are_not_shared():
    table = rows_of(evaluate(parse_text("def f = let a = d1; a + d1; 3x f")))
    assert not table.shared and all("a: d1" in row.working for row in table.rows)
