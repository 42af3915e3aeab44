"""One roll's odds as text: its figures, and a bar for each total."""

from collections.abc import Sequence
from fractions import Fraction
from math import ceil, floor
from typing import Protocol

from dicehall.charts.digest import Digest, share_interval
from dicehall.charts.lines import Line, Role, bar, decimal, fitted, flow, paragraph, percent
from dicehall.charts.rows import Row, fit_rows
from dicehall.dice.text import display_width, printable

# A d20 and its heading fit 24 lines without grouping.
USUAL_ROWS = 21
MOST_ROWS = 60
_SHORTEST_BAR = 8
_MARK = " ◀"


class Sampled(Protocol):
    @property
    def samples(self) -> int | None: ...


def report(
    fields: Sequence[Digest], width: int = 80, rows: int = USUAL_ROWS, drawn: str = "exactly"
) -> list[Line]:
    """Of one roll, from the Digest of each of its fields. The bars show the column `drawn`."""
    lines = paragraph(printable(fields[0].expression), width, "title")
    lines += paragraph(sampling_note(fields[0]), width, "miss")
    lines += paragraph(condition_note(fields[0]), width, "muted")
    for digest in fields:
        if digest.field:
            lines += [[], *paragraph(printable(digest.field), width, "title")]
        lines += flow(figures(digest), width)
        lines += paragraph(cap_note(digest.capped, digest.uncapped_mean), width, "miss")
        lines += paragraph(stake_line(digest), width, "hit")
        most_rows = rows if digest.outcomes or len(fields) == 1 else USUAL_ROWS
        lines += chart(digest, width, most_rows, drawn=drawn)
        lines += paragraph(tail_note(digest), width, "muted")
    return lines


def sampling_note(digest: Sampled) -> str:
    if digest.samples is None:
        return ""
    return f"Sampled from {digest.samples:,} rolls, not exact. Intervals are 95%."


def condition_note(digest: Digest) -> str:
    if (chance := digest.condition) is None:
        return ""
    return f"the condition holds in {percent(chance)} of throws{_one_in(chance)}"


def cap_note(capped: bool, uncapped_mean: float | Fraction | None = None) -> str:
    without = "" if uncapped_mean is None else f": with none, the mean is {decimal(uncapped_mean)}"
    return f"the cap on explosions moves these figures{without}" * capped


def tail_note(digest: Digest) -> str:
    if not digest.tail:
        return ""
    return f"the results have no end: a tail of {digest.tail:.1e} is not listed"


def _one_in(chance: float) -> str:
    if not 1e-300 < chance < 0.01:
        return ""
    return f" (1 in {1 / chance:,.0f})" if chance > 1e-12 else f" (1 in {1 / chance:.3g})"


def figures(digest: Digest) -> list[str]:
    if digest.outcomes:
        return []
    mean, stdev, median = decimal(digest.close_mean), decimal(digest.stdev), str(digest.median)
    if digest.samples is not None:
        mean += f" ± {_margin(digest.mean_margin)}"
        stdev += f" ± {_margin(digest.stdev_margin)}"
        median += " ({} to {})".format(*digest.median_interval)
    return [
        f"range {digest.low} to {digest.high}",
        f"mean {mean}",
        f"stdev {stdev}",
        f"median {median}",
    ]


def _margin(margin: float) -> str:
    """Like every printed interval, it is rounded outwards."""
    return decimal(ceil(margin * 10_000) / 10_000)


def chance_text(probability: float, samples: int | None) -> str:
    """A sampled figure never stands without saying so."""
    if samples is None:
        return percent(probability)
    low, high = share_interval(probability, samples)
    low, high = floor(low * 1000) / 1000, ceil(high * 1000) / 1000
    return f"about {probability:.1%} (sampled: {low:.1%} to {high:.1%})"


def stake_line(digest: Digest) -> str:
    if (chance := digest.chance) is None:
        return ""
    goal = digest.rolled_stake[0] if digest.rolled_stake else digest.stake and digest.stake.goal
    target = digest.stake.target if digest.stake else "the target"
    line = f"chance of {target} or {'more' if goal == 'over' else 'less'}: "
    line += chance_text(chance, digest.samples)
    return line + _one_in(chance) if digest.samples is None else line


def chart(
    digest: Digest, width: int, most_rows: int, mark: int | None = None, drawn: str = "exactly"
) -> list[Line]:
    rows, note = fit_rows([digest], min(most_rows, MOST_ROWS))
    shares = [digest.between(row.low, row.high) for row in rows]
    columns = {
        "exactly": shares,
        "at least": [digest.at_least(row.low) for row in rows],
        "at most": [digest.at_most(row.high) for row in rows],
    }
    if digest.outcomes:
        columns = {"chance": shares}
    elif drawn != "exactly":
        # Alone, so that it is plain which figures the bars stand for.
        columns = {drawn: (shares := columns[drawn])}
    cells = {title: [cell(digest, p) for p in column] for title, column in columns.items()}
    heading, label_width = row_heading(digest, rows, width)
    widths = {title: 2 + max(len(title), *map(len, cells[title])) for title in cells}
    spare = width - label_width - 1 - (len(_MARK) if mark is not None else 0)
    while len(widths) > 1 and spare - sum(widths.values()) < _SHORTEST_BAR:
        widths.popitem()
    bar_width, tallest = min(100, spare - sum(widths.values())), max(shares)

    titles = "".join(title.rjust(room) for title, room in widths.items())
    lines: list[Line] = [[(heading.rjust(label_width) + titles, "muted")]]
    for index, row in enumerate(rows):
        is_marked = mark is not None and row.low <= mark <= row.high
        numbers = "".join(cells[title][index].rjust(room) for title, room in widths.items())
        lines.append(
            [
                (fitted(row.label, label_width, right=True), "mark" if is_marked else "title"),
                (numbers + " ", "mark" if is_marked else ""),
                (
                    bar(shares[index] / tallest, bar_width),
                    "mark" if is_marked else role(digest, row),
                ),
                (_MARK if is_marked else "", "mark"),
            ]
        )
    return lines + paragraph(note, width, "muted")


def row_heading(digest: Digest, rows: Sequence[Row], width: int) -> tuple[str, int]:
    """The title over the labels of some rows, and the width that they need."""
    heading = "result" if digest.outcomes else "total"
    widest = max(len(heading), *(display_width(row.label) for row in rows))
    return heading, min(widest, max(8, width * 3 // 5)) if digest.words else widest


def cell(roll: Sampled, probability: float) -> str:
    if roll.samples is None:
        return percent(probability)
    ends = share_interval(probability, roll.samples)
    margin = max(abs(end - round(probability, 3)) for end in ends)
    return f"{probability:.1%}±{ceil(1000 * margin) / 10:.1f}"


def role(digest: Digest, row: Row) -> Role:
    if digest.stake is None:
        return "bar"
    return "hit" if min(map(digest.stake.margin, (row.low, row.high))) >= 0 else "miss"
