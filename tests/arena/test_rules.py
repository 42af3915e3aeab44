"""Rules on the felt: waves, colours, which dice stand out, rerolls and the words under the tray."""

from random import Random

import numpy as np
import pytest
from PIL import Image

from dicehall.arena import scene
from dicehall.arena.colours import Dyer, name_of
from dicehall.arena.picture.lettering import fitted
from dicehall.arena.picture.painter import Painter
from dicehall.arena.picture.table import Finish
from dicehall.arena.pieces import among, dyes_of_rolls, pieces_of
from dicehall.arena.result import headline, label_totals, other_fields, summary, working
from dicehall.chance.answers import answer
from dicehall.charts.digesting import digests_of
from dicehall.cli.main import main
from dicehall.dice import Roll, evaluate, parse_text
from dicehall.dice.roll.again import reroll_with_places
from dicehall.dice.syntax.sheets import GAMES_ONLY
from dicehall.sitting.odds_worker import Answer, Part
from dicehall.tui.arena.forecast import gist
from dicehall.tui.arena.help import SECTIONS
from dicehall.tui.canvas import ansi
from dicehall.tui.canvas.blocks import CELL, BlockFitter
from dicehall.tui.canvas.colours import Depth
from tests.arena.throws import TRAY, readings, rolled, thrown

ATTACK = "dnd_attack(5, 15, 2d6[slashing] + d4[fire], 3)"
GAMES = """dnd_strike(5,d8)
dnd_attack(5,10,d8) dnd_save(2,12,8d6) death_saves() pf2e(5,15) pbta(1) blades(0)
ironsworn(2) daggerheart(1,12) vampire(6,2,3) shadowrun(8) cthulhu(50,1) savage(8) cyberpunk(3)
year_zero(3,2,1,1) genesys(2,1,2,1,1,1) ore(7) risk(4,3) warhammer(4,3,4,5,d3) dnd_strike(5,d8)"""


def first(text, wanted):
    return next(roll for seed in range(999) if wanted(roll := rolled(text, seed)))


def colours(text, dyer=None):
    return [name_of(piece.dye) for piece in pieces_of(rolled(text), dyer)]


def test_every_game_and_every_example_in_the_help_has_pieces_that_read_as_its_dice():
    assert {game.split("(")[0] for game in GAMES.split()} == set(GAMES_ONLY.names())
    examples = [text for rows in SECTIONS.values() for row in rows for text in row.split("  ")]
    for text in [*GAMES.split(), *examples]:
        for seed in range(5):
            roll = rolled(f"{text}; stab" if text.startswith("def") else text, seed)
            pieces = pieces_of(roll)
            assert pieces and pieces_of(Roll.from_json(roll.to_json())) == pieces
            for piece in pieces:
                term = roll.terms[piece.place[0]]
                die = term.dice[piece.place[1]]
                if term.sides != 100 and term.faces != (-1, 0, 1):
                    assert piece.reading in (
                        [die.word] if term.faces and die.word is not None else map(str, die.landed)
                    )


def test_only_a_hit_brings_the_damage_dice_and_they_fall_after_the_d20():
    miss = first(ATTACK, lambda roll: roll.result["outcome"] == "miss")
    assert [piece.solid.sides for piece in pieces_of(miss)] == [20]
    seed = next(s for s in range(999) if rolled(ATTACK, s).result["outcome"] == "critical")
    _, throw = thrown(ATTACK, seed, poured=True)
    assert readings(throw)[0] == "20" and len(throw.pieces) == 7
    assert throw.motion.appears[1:].min() > throw.motion.rests[0]
    assert throw.pieces[0].dye == pieces_of(miss)[0].dye


def test_dice_that_do_not_count_are_dimmed_and_those_singled_out_glow():
    pair = pieces_of(first("max(d20,d20)", lambda roll: len({t.subtotal for t in roll.terms}) == 2))
    assert [piece.kept for piece in sorted(pair, key=lambda piece: piece.face)] == [False, True]
    _, throw = thrown("count(9d6 >= 5)", 3)
    landing, last = (scene.thrown(throw, time) for time in (throw.duration, scene.curtain(throw)))
    passed = [int(reading) >= 5 for reading in readings(throw)]
    assert [die.lit for die in last.dice] == passed == [not die.dimmed for die in last.dice]
    assert any(passed) and not any(die.lit for die in landing.dice)
    for piece in pieces_of(rolled("count(matched(20d4))")):
        assert piece.singled_out == piece.kept


@pytest.mark.parametrize(
    ("text", "best"), [("9d2 vs 9", "2"), ("9d2 <= 9", "1"), ("5 vs 1; 9d2 <= 9", "1")]
)
def test_under_a_roll_under_stake_the_low_face_is_the_good_one(text, best):
    for piece in pieces_of(rolled(text)):
        assert (piece.crit, piece.fumble) == (piece.reading == best, piece.reading != best)


def test_colours():
    assert colours("d4+d6+d8") == ["red", "white", "blue"]
    assert colours("d6 + d6[Dark Red] + d6[gray]") == ["white", "red", "grey"]
    assert colours("vampire(3,2,1)")[1:] == ["red", "red"] != colours("vampire(3,2,1)")[:2]
    assert colours("genesys(1,1,1,1,1,1)") == ["green", "yellow", "purple", "red", "blue", "black"]
    dyer = Dyer()
    alone = {label: colours(f"d6[{label}]", dyer)[0] for label in "abcdefg"}
    together = colours("d4+" + "+".join(f"d6[{label}]" for label in "gfedcbA"), dyer)
    assert together[:0:-1] == list(alone.values()) and len(set(together)) == 8
    several = rolled("def stat = 4d6dl1; 6x stat")
    assert len(set(dyes_of_rolls(several, pieces_of(several)).values())) == 6


@pytest.mark.parametrize(
    "text", [ATTACK, "vampire(6,2,3)", "4d4!dl1 + d%", "3d4!!", "3x 2d6", "(d4)d6", "5d6s"]
)
def test_after_a_reroll_every_die_that_was_not_picked_lies_where_it_lay(text):
    parsed, rng = parse_text(text), Random(1)
    for _ in range(40):
        before = evaluate(parsed, rng)
        earlier = pieces_of(before)
        picked = {rng.choice(earlier).place for _ in range(2)}
        after, stayed = reroll_with_places(parsed, before, picked, rng)
        pieces, lying = among(earlier, pieces_of(after), picked, stayed)
        unpicked = [index for index, piece in enumerate(earlier) if piece.place not in picked]
        assert sorted(lying.values()) == unpicked
        for new, old in lying.items():
            assert (pieces[new].solid, pieces[new].face) == (earlier[old].solid, earlier[old].face)
            assert pieces[new].place or not pieces[new].kept


@pytest.mark.parametrize(
    ("text", "title", "beside", "whole"),
    [
        ('damage: 11, outcome: "hit"', "HIT", ["11 damage"], "hit, 11 damage"),
        ('"messy critical"', "MESSY CRITICAL", [], "messy critical"),
        ("successes: 1, match: (1 > 2)", "1 SUCCESS", ["no match"], "1 success, no match"),
        ('winner: "us", armies: 1', "WINNER: US", ["1 army"], "winner: us, 1 army"),
        ('3; "x"', "3, X", [], "3; x"),
    ],
)
def test_the_outcome_is_the_headline(text, title, beside, whole):
    roll = rolled(text)
    assert (headline(roll), other_fields(roll), summary(roll)) == (title, beside, whole)


def test_totals_by_label_leave_out_a_games_colours():
    assert label_totals(rolled("3d1[fire] + 2d1[red]")) == ["fire 3", "red 2"]
    assert label_totals(rolled("h: 3d1[fire], j: 2d1[red]")) == ["fire 3"]
    assert working(rolled('if d1 then "a" else "b"')).count("a") == 0


@pytest.mark.parametrize(
    ("text", "room", "told"),
    [
        ("pbta(0)", 60, "miss 42%  weak hit 42%  strong hit 17%"),
        ("pbta(0)", 25, "miss 42%  weak hit 42%"),
        ("dnd_attack(0, 11, 2d1)", 60, "miss 50%  hit 45%  critical 5%  mean damage 1.1"),
        ("d4 vs 2; d6; d4 vs d1+3", 60, "chance 75.00%, 25.00%"),
        ("let x = d6; x + x", 60, "mean 7"),
    ],
)
def test_the_gist_of_the_odds(text, room, told):
    rolls = enumerate(digests_of(answer(parse_text(text))))
    parts = [Part(digest, [], [index]) for index, fields in rolls for digest in fields]
    assert gist(Answer(parts), room).plain == told


@pytest.mark.parametrize("face", ["heads", "success advantage", "é★", "火", "🔥"])
def test_a_word_or_symbol_is_legible_in_blocks_and_in_pixels(face):
    _, throw = thrown(f'd{{"{face}","{face}"}}')
    ending = scene.thrown(throw, scene.curtain(throw))
    painter = Painter(TRAY, (80 * CELL[0], 20 * CELL[1]), finish=Finish.COARSE)
    rows = list(map(ansi.characters, BlockFitter(Depth.TRUE).fit(painter.frame(ending))))
    for word in face.split():
        (row,) = (row for row in rows if word in row)
        assert len(row) == 80 - (face in "火🔥")
    mask = np.asarray(fitted(face, 30, 90))
    assert len(mask) > 8 and mask.shape[1] <= 90 and mask.mean() > 25


@pytest.mark.parametrize("text", [ATTACK, "genesys(1,1,1,1,2,2)", "20x d6 vs 4", '"no dice"'])
def test_rules_are_recorded(text, tmp_path, capsys):
    assert main(["--seed", "5", "--record", str(tmp_path / "a.png"), text]) == 0
    with Image.open(tmp_path / "a.png") as picture:
        strip = np.asarray(picture.convert("L"))[680:]
    assert (strip > 150).mean() > 0.01 and not capsys.readouterr().err


KEEP = "let p = 5d6; best(keep from p: keep + (5-count(keep))d6)"


@pytest.mark.parametrize("has_physics", [True, False])
def test_kept_dice_stay_while_the_others_are_picked_up_and_thrown_again(has_physics, monkeypatch):
    monkeypatch.setattr("dicehall.arena.throw.has_physics", lambda: has_physics)
    roll, throw = thrown(KEEP, 3)
    motion, kept = throw.motion, [die.value > 3 for die in roll.terms[0].dice]
    assert [index not in motion.lifts for index in range(5)] == kept and not all(kept)
    assert motion.rests[:5].max() < min(motion.lifts.values()) < motion.appears[5:].min()
    between = scene.thrown(throw, motion.appears[5:].min() / 60).dice
    assert [die.piece.place for die in between] == [(0, n) for n in range(5) if kept[n]]
    final = scene.picking(throw, [len(throw.pieces) - 1], None).dice
    assert sum(int(die.piece.reading) for die in final) == roll.total and final[-1].picked


def test_a_draw_shows_its_cards_and_a_long_loop_lands_in_a_few_waves():
    assert len(pieces_of(rolled("draw(5, deck(d{1..13:4}))"))) == 5
    pieces = pieces_of(rolled("def f(n) = if n then (if d6 then f(n-1) else 0) else 0; f(40)"))
    assert [piece.wave for piece in pieces] == [n // 5 for n in range(40)]
