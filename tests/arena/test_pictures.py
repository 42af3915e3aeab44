"""The painter, block characters, and recordings."""

from dataclasses import replace

import numpy as np
import pyte
import pytest
from PIL import Image

from dicehall.arena import scene
from dicehall.arena.picture.painter import Frame, Painter
from dicehall.arena.picture.sprites import image_of, words_of
from dicehall.arena.picture.table import Finish
from dicehall.arena.styles import Style
from dicehall.arena.vectors import matrices
from dicehall.cli.main import main
from dicehall.tui.canvas import ansi, blocks
from dicehall.tui.canvas.colours import Depth
from tests.arena.throws import SIXTY, TRAY, readings, thrown

COLUMNS, ROWS = 80, 19


def at_rest(throw):
    return scene.thrown(throw, scene.curtain(throw))


def on_screen(cells, depth, screen=None, changed=None):
    screen = screen or pyte.Screen(*cells.shape[::-1])
    changed = np.ones(cells.shape, bool) if changed is None else changed
    pyte.Stream(screen).feed(ansi.patch(cells, changed, (0, 0), depth))
    return screen


def block_painter():
    size = (COLUMNS * blocks.CELL[0], ROWS * blocks.CELL[1])
    return Painter(TRAY, size, aspect=16 / 9, finish=Finish.COARSE)


def test_frames_drawn_together_and_patched_look_like_each_drawn_alone():
    _, throw = thrown("6d6+d4+2d20dl1", poured=True)
    states = [scene.thrown(throw, time) for time in np.arange(0, scene.curtain(throw), 1 / 60)]
    painter, worst = Painter(TRAY, (320, 180)), []
    for first in range(0, len(states), 5):
        *_, frame = painter.frames(states[first : first + 5])
        alone = Painter(TRAY, (320, 180))
        alone.table = painter.table
        expected = alone.paint(states[first : first + 5][-1])
        worst.append(np.abs(np.asarray(image_of(frame.picture), int) - np.asarray(expected)).mean())
        left, top, right, bottom = frame.box
        outside = (frame.picture ^ frame.table) << 8
        outside[max(top, 0) : bottom, max(left, 0) : right] = 0
        assert not outside.any()
    assert max(worst) < 0.6 and worst[-1] < 0.01


def test_in_a_crowd_every_die_is_where_it_belongs_in_every_frame():
    _, throw = thrown(SIXTY)
    states = [scene.thrown(throw, 0.8 + frame / 60) for frame in range(6)]
    for state, frame in zip(states, Painter(TRAY, (480, 270)).frames(states), strict=True):
        exact = Painter(TRAY, (480, 270), finish=Finish.FLAT).frame(state).things
        middles = [
            np.reshape([each.box for each in things], (-1, 2, 2)).mean(1)
            for things in (frame.things, exact)
        ]
        assert np.abs(middles[0][:, None] - middles[1]).max(2).min(0).max() <= 2.5


@pytest.mark.parametrize("sides", [4, 6, 8, 10, 12, 20])
def test_a_die_has_no_crack_between_its_faces_however_it_is_turned(sides):
    die = scene.specimen(TRAY, sides, 1).dice[0]
    turns = [*matrices(np.random.default_rng(sides).normal(size=(20, 4))), np.eye(3)]
    states = [scene.TrayState(TRAY, [replace(die, rotation=turn)]) for turn in turns]
    for frame in Painter(TRAY, (320, 180), finish=Finish.FLAT).frames(states):
        solid = frame.things[0].paint >> 24 > 127
        assert solid.mean() > 0.3
        for rows in (solid, solid.T):
            assert np.diff(rows, prepend=False, append=False).sum(1).max() == 2


def test_without_colour_dice_that_touch_stay_apart():
    die = scene.specimen(TRAY, 6, 3).dice[0]
    width = 2 * die.piece.solid.inradius * die.size
    places = [die.position + np.array([x, y, 0]) * width for x in (-1, 0, 1) for y in (0, 1)]
    state = scene.TrayState(TRAY, [replace(die, position=place) for place in places])
    cells = blocks.BlockFitter(Depth.NONE).fit(block_painter().frame(state))
    quadrants = " ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█"
    inked = {
        (2 * x + bit % 2, 2 * y + bit // 2)
        for y, line in enumerate(on_screen(cells, Depth.NONE).display)
        for x, glyph in enumerate(line)
        for bit in range(4)
        if glyph in quadrants and quadrants.index(glyph) >> bit & 1
    }
    shapes = 0
    while inked:
        shapes, edge = shapes + 1, {inked.pop()}
        while edge:
            edge = inked & {(x + a, y + b) for x, y in edge for a in (-1, 0, 1) for b in (-1, 0, 1)}
            inked -= edge
    assert shapes == 6


def test_each_term_has_its_own_colour_and_gold_dice_are_gold():
    _, throw = thrown("d12+d12+d12")

    def colours(**options):
        painter = Painter(TRAY, (480, 270), **options)
        picture = np.asarray(painter.paint(at_rest(throw)), float)
        places = [painter.camera.project(die.position).astype(int) for die in at_rest(throw).dice]
        return np.array(
            [np.median(picture[y - 15 : y + 15, x - 15 : x + 15], (0, 1)) for x, y in places]
        )

    plain = colours()
    assert (np.linalg.norm(plain - np.roll(plain, 1, 0), axis=1) > 90).all()
    assert all(red > blue + 40 for red, _, blue in colours(style=Style("gold")))


@pytest.mark.parametrize("depth", Depth)
@pytest.mark.parametrize("text", ["d20", "d4+2d6+d8+d10+d12+d20", SIXTY])
def test_every_value_can_be_read_at_80x24(text, depth):
    _, throw = thrown(text)
    painter, rest = block_painter(), at_rest(throw)
    cells = blocks.BlockFitter(depth).fit(painter.frame(rest))
    lines = on_screen(cells, depth).display
    numbers = "".join(char if char.isdigit() else " " for char in " ".join(lines)).split()
    assert sorted(numbers) == sorted(readings(throw))


def test_a_cell_gets_the_glyph_and_colours_that_draw_it_exactly():
    picture = Image.new("RGB", (16, 8), (0, 0, 200))
    for box in ((0, 0, 2, 4), (4, 5, 8, 8), (8, 0, 9, 8)):
        picture.paste((250, 10, 10), box)
    cells = blocks.BlockFitter(Depth.TRUE).fit(
        Frame(words_of(picture), words_of(picture), (0, 0, 16, 8))
    )
    screen = on_screen(cells, Depth.TRUE)
    assert screen.display == ["▘▃▎ "]
    assert {(screen.buffer[0][x].fg, screen.buffer[0][x].bg) for x in range(3)} == {
        ("fa0a0a", "0000c8")
    }


@pytest.mark.parametrize("depth", Depth)
def test_sending_only_what_changed_leaves_the_screen_as_a_whole_frame_would(depth):
    def seen(screen):
        rows = (screen.buffer[y] for y in range(ROWS))
        cells = (row[x] for row in rows for x in range(COLUMNS))
        return [(cell.data, cell.bg, cell.data != " " and cell.fg) for cell in cells]

    _, throw = thrown("5d10", poured=True)
    painter, fitter, screen, shown = block_painter(), blocks.BlockFitter(depth), None, -1
    for time in np.linspace(0, scene.curtain(throw), 8):
        moment = scene.thrown(throw, time)
        drawn = painter.frame(moment)
        cells = fitter.fit(drawn)
        screen, shown = on_screen(cells, depth, screen, cells != shown), cells
    assert seen(screen) == seen(on_screen(blocks.BlockFitter(depth).fit(drawn), depth))


def test_a_recording_needs_no_terminal_and_prints_the_same_total(tmp_path, capsys):
    for extra in (["-p"], *(["--record", str(tmp_path / name)] for name in ("a.png", "a.GIF"))):
        assert main(["--seed", "7", "2d6+1", *extra]) == 0
    assert len(set(capsys.readouterr().out.split())) == 1
    with Image.open(tmp_path / "a.png") as still, Image.open(tmp_path / "a.GIF") as film:
        assert (still.format, film.format) == ("PNG", "GIF") and film.n_frames > 30
        film.seek(film.n_frames - 1)
        last = np.asarray(film.convert("RGB"), int)
        assert np.abs(np.asarray(still.resize(film.size), int) - last).mean() < 6


@pytest.mark.parametrize(
    ("name", "cause"), [("a.jpg", ".gif or a .png"), ("no/a.png", "cannot write")]
)
def test_a_recording_that_cannot_be_made_says_why(name, cause, tmp_path, capsys):
    assert main(["d6", "--record", str(tmp_path / name)]) == 2
    assert cause in capsys.readouterr().err and not list(tmp_path.glob("a.*"))
