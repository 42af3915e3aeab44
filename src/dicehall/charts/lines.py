"""Text with roles instead of colours, so that a terminal, a screen and `str()` can each show it."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from textwrap import wrap
from typing import Literal, TypeAlias

from dicehall.dice.text import display_width, printable

Role: TypeAlias = Literal[
    "", "title", "muted", "bar", "hit", "miss", "mark", "rival", "third", "sixth"
]
Line: TypeAlias = list[tuple[str, Role]]

SERIES: tuple[Role, ...] = ("bar", "rival", "third", "hit", "miss", "sixth", "", "muted")
_EIGHTHS = " ▏▎▍▌▋▊▉"


def letter(index: int) -> str:
    """What a roll is called among others: A to Z, then AA and so on."""
    earlier, last = divmod(index, 26)
    return (letter(earlier - 1) if earlier else "") + chr(ord("A") + last)


def series_role(index: int) -> Role:
    return SERIES[index % len(SERIES)]


def plain(lines: Iterable[Line]) -> str:
    return "\n".join("".join(text for text, _ in line).rstrip() for line in lines)


def paragraph(text: str, width: int, role: Role = "") -> list[Line]:
    return [[(part, role)] for part in wrap(text, width, break_on_hyphens=False)]


def flow(items: Sequence[str], width: int) -> list[Line]:
    """Short items across the line, breaking only between them where it can."""
    lines = list(items[:1])
    for item in items[1:]:
        if len(lines[-1]) + 3 + len(item) <= width:
            lines[-1] += f"   {item}"
        else:
            lines.append(item)
    return [part for line in lines for part in paragraph(line, width)]


def bar(share: float, width: int) -> str:
    """`share` of `width` cells. Anything possible gets at least a sliver."""
    if share <= 0 or width <= 0:
        return ""
    full, part = divmod(max(1, round(min(share, 1) * width * 8)), 8)
    return "█" * full + _EIGHTHS[part].strip()


def percent(probability: float) -> str:
    if probability in (0, 1):
        return f"{probability:.0%}"
    if probability < 0.00005:
        return "<0.01%"
    return ">99.99%" if probability >= 0.99995 else f"{probability:.2%}"


def decimal(value: float | Fraction) -> str:
    if isinstance(value, Fraction) and abs(value) > 1e12:
        whole, hundredths = divmod(round(abs(value) * 100), 100)
        return f"{'-' * (value < 0)}{whole}.{hundredths:02}".rstrip("0").rstrip(".")
    text = f"{float(value):.{4 if abs(float(value)) < 1000 else 2}f}".rstrip("0").rstrip(".")
    return "0" if text == "-0" else text


def fitted(text: str, width: int, right: bool = False) -> str:
    """Users' text in exactly `width` cells."""
    text = printable(text)
    if display_width(text) > width:
        text = text[:width]
        while display_width(text) >= width > 0:
            text = text[:-1]
        text += "…"
    padding = " " * (width - display_width(text))
    return padding + text if right else text + padding
