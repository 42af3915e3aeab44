"""The solids, and the bodies that stand for each kind of die."""

import numpy as np
import pytest

from dicehall.arena.pieces import TooManyToThrow, pieces_of
from dicehall.arena.solids import solid
from tests.arena.throws import rolled

# Corners, edges and rotations, as any table of polyhedra gives them.
SHAPES = {
    4: (4, 6, 12),
    6: (8, 12, 24),
    8: (6, 12, 24),
    10: (12, 20, 10),
    12: (20, 30, 60),
    20: (12, 30, 60),
}


@pytest.mark.parametrize("sides", SHAPES)
def test_each_die_is_its_true_solid(sides):
    shape = solid(sides)
    assert (len(shape.vertices), len(shape.edges), len(shape.symmetries)) == SHAPES[sides]
    assert np.allclose((shape.vertices @ shape.normals.T).max(0), shape.inradius)
    for turn in shape.symmetries:
        assert np.isclose(np.linalg.det(turn), 1)
        gaps = np.linalg.norm((shape.vertices @ turn.T)[:, None] - shape.vertices, axis=2)
        assert np.allclose(gaps.min(1), 0, atol=1e-6)
    reached = {int((shape.normals @ turn @ shape.normals[0]).argmax()) for turn in shape.symmetries}
    assert len(reached) == sides


@pytest.mark.parametrize("sides", [6, 8, 10, 12, 20])
def test_opposite_faces_sum_to_one_more_than_the_sides(sides):
    normals = solid(sides).normals
    opposite = (normals @ normals.T).argmin(1)
    assert [face + 1 + other + 1 for face, other in enumerate(opposite)] == [sides + 1] * sides


def test_a_d100_is_tens_and_units_with_00_and_0_for_100():
    seen = set()
    for seed in range(700):
        roll = rolled("d100", seed)
        tens, units = pieces_of(roll)
        assert (int(tens.reading) + int(units.reading) or 100) == roll.total
        seen.add((tens.reading, units.reading))
    assert {("00", "0"), ("00", "1"), ("90", "9")} <= seen


@pytest.mark.parametrize(
    ("die", "sides", "values"),
    [
        ("d2", 6, {1, 2}),
        ("d7", 8, set(range(1, 8))),
        ("d14", 20, set(range(1, 15))),
        ("d1000", 20, set(range(1, 1001))),
        ("d{0,0,-3,12}", 4, {0, -3, 12}),
    ],
)
def test_other_dice_borrow_the_nearest_solid_and_keep_their_own_values(die, sides, values):
    for seed in range(30):
        roll = rolled(die, seed)
        (piece,) = pieces_of(roll)
        assert piece.solid.sides == sides and int(piece.reading) == roll.total
        assert set(map(int, piece.labels)) <= values


def test_fate_dice_show_signs():
    roll = rolled("40dF")
    marks = [piece.reading for piece in pieces_of(roll)]
    assert set(marks) == {"+", "-", "0"} and marks.count("+") - marks.count("-") == roll.total


@pytest.mark.parametrize(("text", "cause"), [("61d6", "60 dice"), ("d1001", "1,000 sides")])
def test_a_pool_too_large_to_throw_says_why(text, cause):
    with pytest.raises(TooManyToThrow, match=cause):
        pieces_of(rolled(text))
