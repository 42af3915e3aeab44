"""A throw as a GIF, or its last frame as a PNG, with the result written underneath."""

from collections.abc import Sequence
from typing import BinaryIO

import numpy as np
from PIL import Image, ImageDraw

from dicehall.arena import scene
from dicehall.arena.colours import NAMED, Colour, name_of
from dicehall.arena.picture.painter import Painter
from dicehall.arena.picture.typefaces import drawable, font
from dicehall.arena.pieces import Piece, dyes_of_rolls
from dicehall.arena.result import (
    has_total,
    headline,
    label_totals,
    other_fields,
    outcome_colours,
    summary,
    working,
)
from dicehall.arena.stage import Tray
from dicehall.arena.throw import Throw, motion_rng, throw
from dicehall.dice import Roll
from dicehall.dice.seeds import Seed
from dicehall.dice.text import printable

_GIF_SIZE, _PNG_SIZE = (640, 340), (1280, 680)
_STRIP_SHARE = 0.18
_LINE, _MOST_LINES = 0.34, 12
_FRAME_MILLISECONDS, _HOLD_MILLISECONDS = 30, 2500
_MOST_FRAMES = 300
_SHAKE_SECONDS = 0.5
_NIGHT, _IVORY, _MUTED = (20, 16, 13), (243, 234, 214), (168, 154, 132)


def write_png(file: BinaryIO, roll: Roll, pieces: Sequence[Piece], seed: Seed | None) -> None:
    thrown = _throw(pieces, seed)
    picture = Painter(thrown.tray, _PNG_SIZE, oversample=2, least_numeral=20).paint(_ending(thrown))
    _stacked(picture, _strip(roll, _PNG_SIZE, pieces, decided=True)).save(file, "PNG")


def write_gif(file: BinaryIO, roll: Roll, pieces: Sequence[Piece], seed: Seed | None) -> None:
    thrown = _throw(pieces, seed)
    painter = Painter(thrown.tray, _GIF_SIZE, oversample=2, least_numeral=12)
    strips = [_strip(roll, _GIF_SIZE, pieces, decided) for decided in (False, True)]

    def frame(time: float) -> Image.Image:
        if time < 0:
            moment = scene.shaken(thrown.tray, pieces, time + _SHAKE_SECONDS)
        else:
            moment = scene.thrown(thrown, time)
        return _stacked(painter.paint(moment), strips[time >= thrown.duration])

    # A long chain of explosions is sped up, so that the file stays small enough to post.
    end = scene.curtain(thrown)
    count = min(_MOST_FRAMES, round((end + _SHAKE_SECONDS) * 1000 / _FRAME_MILLISECONDS))
    times = np.linspace(-_SHAKE_SECONDS, end, count).tolist() if pieces else [end]
    # With one palette for all frames, what doesn't move doesn't change, and isn't stored again.
    samples = [frame(time) for time in (times[0], end / 3, thrown.duration + 0.2, end)]
    palette = Image.fromarray(np.vstack([np.asarray(sample) for sample in samples])).quantize(
        255, Image.Quantize.MAXCOVERAGE, kmeans=2
    )
    first, *rest = (
        frame(time).quantize(palette=palette, dither=Image.Dither.NONE) for time in times
    )
    durations = [_FRAME_MILLISECONDS] * len(rest) + [_HOLD_MILLISECONDS]
    first.save(file, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)


def _throw(pieces: Sequence[Piece], seed: Seed | None) -> Throw:
    tray = Tray.filling(_GIF_SIZE[0] / _GIF_SIZE[1])
    return throw(pieces, tray, motion_rng(seed), poured=bool(pieces))


def _ending(thrown: Throw) -> scene.TrayState:
    return scene.thrown(thrown, scene.curtain(thrown))


def _stacked(picture: Image.Image, strip: Image.Image) -> Image.Image:
    whole = Image.new("RGB", (picture.width, picture.height + strip.height))
    whole.paste(picture)
    whole.paste(strip, (0, picture.height))
    return whole


def _strip(
    roll: Roll, size: tuple[int, int], pieces: Sequence[Piece], decided: bool
) -> Image.Image:
    """The expression; once the dice have stopped, the result and the breakdown."""
    width, unit = size[0], round(size[1] * _STRIP_SHARE)
    lines = min(len(roll.rolls), _MOST_LINES)
    strip = Image.new("RGB", (width, round(unit * max(1, 0.3 + _LINE * lines))), _NIGHT)
    draw, margin = ImageDraw.Draw(strip), 0.4 * unit

    def write(text: str, x: float, y: float, share: float, colour: Colour) -> float:
        """Write from x to the right margin at most, and say where the text ends."""
        text, path = drawable(printable(text[:300]))
        face = font(round(share * unit), path)
        while len(text) > 4 and x + face.getlength(text) > width - margin:
            text = text[: -4 - len(text) // 20] + "..."
        draw.text((x, y * unit), text, colour, face, "lm", stroke_width=share * unit / 70)
        return x + face.getlength(text)

    colour, totals = outcome_colours([roll])[0], ", ".join(label_totals(roll))
    if not decided:
        write(roll.expression, margin, 0.48, 0.36, _IVORY)
    elif roll.rolls:
        dyes, colours = dyes_of_rolls(roll, pieces), outcome_colours(roll.rolls[:lines])
        for index, part in enumerate(roll.rolls[:lines]):
            y = 0.15 + _LINE * (index + 0.5)
            if index == lines - 1 and (more := len(roll.rolls) - lines):
                write(f"and {more + 1:,} more", margin, y, 0.22, _MUTED)
                break
            if index in dyes:
                draw.circle((margin, y * unit), 0.1 * unit, NAMED[name_of(dyes[index])][0], _MUTED)
            result = f"{summary(part)}  {part.verdict}".strip()
            left = write(result, 1.7 * margin, y, 0.27, colours[index])
            write(working(part), max(left, 2.7 * margin) + margin / 2, y, 0.22, _MUTED)
    elif has_total(roll):
        left = write(
            str(roll.total), margin, 0.48, 0.72 if abs(roll.total) < 10**7 else 0.4, colour
        )
        title = roll.verdict.capitalize() or roll.expression
        end = write(title, left + margin, 0.32, 0.3, colour if roll.verdict else _IVORY)
        write(totals, end + margin, 0.34, 0.24, _IVORY)
        write(working(roll), left + margin, 0.68, 0.22, _MUTED)
    else:
        end = write(headline(roll), margin, 0.32, 0.42, colour)
        end = write(", ".join(other_fields(roll)), end + margin / 2, 0.34, 0.32, _IVORY)
        write(totals, end + margin, 0.36, 0.24, _MUTED)
        write(working(roll), margin, 0.76, 0.22, _MUTED)
    return strip
