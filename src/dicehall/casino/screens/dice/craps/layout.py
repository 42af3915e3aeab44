"""The printed cloth of the craps table, and the chips and the puck on it."""

from collections.abc import Mapping

from dicehall.casino.games.dice.craps import Craps, is_off, ratio_text
from dicehall.casino.games.dice.craps_bets import (
    BARRED,
    FIELD,
    HARDWAYS,
    LINE_UNDER,
    Layout,
    Spot,
)
from dicehall.casino.games.money import chips_text
from dicehall.casino.screens.dice.craps.plan import numeral_rows, plan_for, site_of
from dicehall.casino.screens.kit.art.felt import (
    BLACK,
    WHITE,
    draw_chips,
    draw_large_chips,
    draw_plaque,
)
from dicehall.casino.screens.kit.art.lettering import big_width, draw_banner
from dicehall.casino.screens.kit.grid import Colour, Grid, fit, mix
from dicehall.casino.screens.kit.motion import between
from dicehall.tui import palette

_LINE = mix(palette.FELT, WHITE, 0.55)
_FAINT = mix(palette.FELT, WHITE, 0.5)
# Unlike the numbers that are printed on the cloth.
_AMOUNT = "#9fd4ff"
_RED_INK = "#ff9c8c"
_CURSOR = mix(palette.FELT, WHITE, 0.2)
_NAMES = {6: "SIX", 9: "NINE"}
_FIELD_WORDS = "  ".join(map(str, FIELD))
_NOTE = mix(palette.FELT, palette.GOLD, 0.9)
# The key that lays each bet, which is printed in its box.
KEYS = {
    "pass": "p",
    "dont-pass": "d",
    "come": "m",
    "dont-come": "n",
    "field": "f",
    "any-seven": "7",
    "any-craps": "2",
    **dict.fromkeys(LINE_UNDER, "o"),
    **dict.fromkeys(HARDWAYS.values(), "h"),
}


def draw_layout(
    grid: Grid, game: Craps, layout: Layout, nets: Mapping[Spot, int], cursor: Spot | None
) -> None:
    """`nets` is what the last roll won or lost at each site."""
    plan = plan_for(grid.width, grid.height)
    for x, y, run in plan.lines:
        grid.put(x, y, run, _LINE)
    for number, area in plan.numbers.items():
        name, rows = _NAMES.get(number, str(number)), numeral_rows(area.height)
        if rows:
            numeral = area.of(grid).part(0, 1, area.width, rows)
            draw_banner(numeral, str(number), palette.GOLD if number == layout.point else WHITE)
        else:
            ink = palette.GOLD if number == layout.point else WHITE
            grid.text(area.x, area.y - 1, f" {name} ", ink, bold=True)
    for site, area in plan.sites.items():
        box = area.of(grid)
        if site == cursor:
            box.fill(_CURSOR)
            for y in range(box.height):
                grid.put(area.x - 1, area.y + y, "▶" if y == box.height // 2 else "┃", palette.GOLD)
        bets = sorted(bet for bet in layout.bets if site_of(Spot(bet.kind, bet.pick)) == site)
        stakes = [bet.stake for bet in bets]
        if site.number and site.kind not in HARDWAYS.values():
            off = any(is_off(bet, layout.point) for bet in bets)
            # A large amount under a small number would be taken for the number.
            large = numeral_rows(plan.numbers[site.number].height) > 0
            if not (large and stakes and _draw_large(box, sum(stakes), nets.get(site), off=off)):
                _draw_strip(box, game, site, stakes, nets.get(site), off)
        else:
            title = grid.part(area.x, area.y - 1, area.width, 1)
            if cursor is not None and not stakes and site not in nets:
                key = KEYS[site.kind].upper() + (str(site.number % 10) if site.number else "")
                box.right(box.width, box.height - 1, f"[{key}]", _FAINT)
            _draw_box(box, title, game, site, sum(stakes), nets.get(site))


def draw_puck(grid: Grid, before: int | None, after: int | None, share: float) -> None:
    """On its way from one point to another. Off, it waits in the don't come box."""
    plan = plan_for(grid.width, grid.height)
    large = numeral_rows(plan.numbers[4].height) > 0 and plan.numbers[4].width >= 22

    def place(point: int | None) -> tuple[int, int]:
        area = plan.numbers[point] if point else plan.sites[Spot("dont-come")]
        if point is None:
            return area.x + area.width // 2 - 3 * large, area.y
        name = _NAMES.get(point, str(point))
        return (area.x + 1, area.y + 1) if large else (area.x + len(name) + 4, area.y - 1)

    x, y = (between(a, b, share) for a, b in zip(place(before), place(after), strict=True))
    on = (before if share < 0.5 else after) is not None
    word, ink, body = ("ON", BLACK, WHITE) if on else ("OFF", WHITE, BLACK)
    if large:
        grid.put(x, y, f"▗▟{'█' * len(word)}▙▖", body)
        grid.text(x, y + 1, f"  {word}  ", ink, body, bold=True)
        grid.put(x, y + 2, f"▝▜{'█' * len(word)}▛▘", body)
    else:
        draw_plaque(grid, x, y, word, ink, body)


def _draw_strip(
    box: Grid, game: Craps, site: Spot, stakes: list[int], net: int | None, off: bool
) -> None:
    """One of the three bets in a number's box."""
    placed = site.kind not in LINE_UNDER
    word = "place" if placed else "come" if site.kind == "come-odds" else "don't"
    y = box.height - 1
    if stakes and placed and box.height > 1:
        draw_chips(box, sum(stakes))
    if net is not None and not (stakes and net <= 0):
        _draw_net(box, y, net)
    elif stakes:
        amounts = "+".join(map(chips_text, stakes))
        words = (f"{word} {amounts}{' off' * off}", f"{'off' if off else word} {amounts}", amounts)
        text = next((each for each in words if len(each) <= box.width), amounts)
        paper = palette.MUTED if off else _RED_INK if word == "don't" else palette.IVORY
        _draw_tag(box, y, text, paper)
    elif placed:
        box.centre(y, f"place {ratio_text(game.odds(*site))}", _FAINT)


def _draw_box(box: Grid, title: Grid, game: Craps, site: Spot, stake: int, net: int | None) -> None:
    name, note, ink = _printing(game, site)
    if box.height >= 3 and big_width(name) + 2 * max(len(note), 14) <= box.width:
        draw_banner(box, name, ink, 1)
        end = (box.width - big_width(name)) // 2
        box.part(0, 0, end, box.height).centre(box.height // 2, note, _NOTE)
        box = box.part(box.width - end, 0, end, box.height)
    else:
        title.centre(0, fit(f" {name} ", title.width), ink, bold=True)
        if note and box.height == 1 and box.width > len(note) + 12:
            box.text(1, 0, note, _NOTE)
            box = box.part(len(note) + 1, 0, box.width - len(note) - 1, 1)
        elif not stake and net is None:
            box.centre(box.height // 2, fit(note, box.width), _NOTE)
    if stake and _draw_large(box, stake, net):
        return
    if stake and box.height > 1:
        draw_chips(box, stake)
    if net is not None:
        _draw_net(box, box.height - 1 if stake else box.height // 2, net)
    elif stake and box.height < 5:
        _draw_tag(box, box.height - 1, chips_text(stake), palette.IVORY)


def _draw_large(box: Grid, stake: int, net: int | None, *, off: bool = False) -> bool:
    """Where there is room, a bet is as large as the lettering beside it."""
    if not draw_large_chips(box, stake, palette.MUTED if off else _AMOUNT):
        return False
    chips = box.part(0, 0, box.width // 2, box.height)
    if net:
        _draw_net(chips, box.height - 1, net)
    elif off:
        _draw_tag(chips, box.height - 1, "off", palette.MUTED)
    return True


def _printing(game: Craps, site: Spot) -> tuple[str, str, Colour]:
    kind, number = site
    if kind in LINE_UNDER:
        return ("TAKE ODDS" if kind == "pass-odds" else "LAY ODDS"), "", _NOTE
    if kind == "field":
        return "FIELD", _FIELD_WORDS, palette.GOLD
    name = f"HARD {number}" if number else game.label(kind).upper()
    if kind in LINE_UNDER.values():
        note = f"bar {BARRED}" if kind == "dont-pass" else ""
        return name, note, _RED_INK if kind == "come" else WHITE
    return name, ratio_text(game.odds(*site)), WHITE if number else _RED_INK


def _draw_net(box: Grid, y: int, net: int) -> None:
    paper = palette.WIN if net > 0 else palette.LOSS if net else palette.MUTED
    _draw_tag(box, y, chips_text(net, signed=True) if net else "push", paper)


def _draw_tag(box: Grid, y: int, text: str, paper: Colour) -> None:
    if len(text) + 2 <= box.width:
        draw_plaque(box, box.width // 2, y, text, BLACK, paper)
    else:
        box.centre(y, fit(text, box.width), BLACK, paper, bold=True)
