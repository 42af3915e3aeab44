"""The craps table. Chips leave the wallet as they are laid, and each roll is a round."""

from collections import deque
from collections.abc import Callable, Sequence
from functools import partial

from dicehall.casino.audit.exact.craps import worth
from dicehall.casino.games.dice.craps import Craps, CrapsRound, Roll, is_off, ratio_text
from dicehall.casino.games.dice.craps_bets import (
    HARDWAYS,
    LINE_UNDER,
    NUMBERS,
    ODDS_BEHIND,
    PLACES,
    Layout,
    Spot,
    spot_of,
)
from dicehall.casino.games.money import CHIP, chips_text, counted_chips
from dicehall.casino.games.round import Bet
from dicehall.casino.screens.dice.craps.idle import CrapsIdle
from dicehall.casino.screens.dice.craps.layout import KEYS
from dicehall.casino.screens.dice.craps.plan import neighbour, plan_for, site_of, sites_open
from dicehall.casino.screens.dice.craps.scene import REMEMBERED_ROLLS, CrapsScene, Hand
from dicehall.casino.screens.dice.seating import asking_first
from dicehall.casino.screens.kit import sounds
from dicehall.casino.screens.kit.coach.costs import CostsPanel
from dicehall.casino.screens.kit.grid import Grid, Span, fit
from dicehall.casino.screens.kit.habits import HOUSE_LIMIT, one_of
from dicehall.casino.screens.kit.page import Host, Key
from dicehall.casino.screens.kit.playback import Playback
from dicehall.casino.screens.kit.returns import return_text
from dicehall.casino.screens.kit.scoreboard import Headline
from dicehall.casino.screens.kit.table import Table
from dicehall.tui import palette

_ARROWS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}


class CrapsTable(Table[CrapsRound]):
    game: Craps
    scene: CrapsScene
    again = "Roll"
    names_its_bet = True

    def __init__(self, casino: Host, game: Craps) -> None:
        super().__init__(casino, game)
        self.layout, self.cursor = Layout(), Spot("pass")
        # The last bets to be rolled for on an empty layout, and whether the next will be.
        self._opening: tuple[Bet, ...] = ()
        self._opens = True
        # What was on the line at the last come-out.
        self._line: tuple[Bet, ...] = ()
        # Since the last seven-out.
        self._rolls = self._points = 0
        self._fresh = self._choosing_hardway = False
        self.scene.earlier = self._earlier = deque[Roll](maxlen=REMEMBERED_ROLLS)

    def bet_keys(self) -> Sequence[Key]:
        def key(kind: str, label: str, offered: bool = True) -> Key:
            return Key(KEYS[kind], label * offered, partial(self._lay, Spot(kind)))

        on = self.layout.point is not None
        keys = [
            Key("$ s", f"Chip ({chips_text(self.stake)})", self.change_stake),
            Key("o", "Odds" * bool(self._odds_sites()), self._lay_odds),
            Key("x", "Full odds" * bool(self._odds_sites()), self._lay_full_odds),
            *(
                Key(str(n % 10), "Place" * (n == 4), partial(self._lay, Spot(kind, n)), "456890")
                for n, kind in PLACES.items()
            ),
            key("pass", "Pass", not on),
            key("dont-pass", "Don't pass", not on),
            key("come", "Come", on),
            key("dont-come", "Don't come", on),
            key("field", "Field"),
            Key("h", "Hardway", partial(self._choose_hardway, True)),
            key("any-seven", "Any seven"),
            key("any-craps", "Any craps"),
            *(
                Key(name, "Move" * (name == "up"), partial(self._move, *way), "←↑↓→")
                for name, way in _ARROWS.items()
            ),
            Key("enter", "Lay", lambda: self._lay(self.cursor)),
        ]
        if self.layout.bets:
            keys += [
                Key("u backspace", "Take down", self._take_down),
                Key("c", "Clear", lambda: self._come_down(self.layout.cleared())),
                self._roll_key(),
            ]
        return keys

    def keys(self) -> Sequence[Key]:
        if self._choosing_hardway:
            return [
                *(
                    Key(str(n % 10), f"Hard {n}", partial(self._lay, Spot(kind, n)))
                    for n, kind in HARDWAYS.items()
                ),
                Key("escape h backspace", "Cancel", partial(self._choose_hardway, False)),
                self.back_key("Leave"),
            ]
        keys = super().keys()
        return [key._replace(action=self._ask_coach) if key.cap == "!" else key for key in keys]

    def back_key(self, label: str = "Back") -> Key:
        staying = self.layout.cleared().total
        # Piped keys were written for a table that asks nothing.
        if not (staying and self.casino.animated):
            return super().back_key(label)
        question = (
            f"You have {counted_chips(staying)} on a point, which cannot come down. If you leave, "
            "the hand is rolled out unseen and you keep what it wins. Leave?"
        )
        return asking_first(self, label, question)

    def usual_bets(self) -> tuple[Bet, ...]:
        allowed = tuple(bet for bet in self._opening if self.layout.room(spot_of(bet)))
        return allowed or (Bet("come" if self.layout.point else "pass", self.stake),)

    def habit(self) -> tuple[Bet, ...]:
        return self._opening

    def take_up(self, bets: tuple[Bet, ...]) -> None:
        self._opening = tuple(
            bet._replace(pick=one_of(bet.pick, NUMBERS[bet.kind])) for bet in bets
        )

    def change_stake(self) -> None:
        def chosen(stake: int) -> None:
            self._opening = tuple(bet._replace(stake=stake) for bet in self._opening)
            self._line = tuple(bet._replace(stake=stake) for bet in self._line)

        self.pick_stake("Chip size", chosen, return_text(self.game, self.cursor.kind))

    def with_funds(self, amount: int, then: Callable[[], object]) -> None:
        """Nobody is restaked who has chips on the layout."""
        if self.layout.bets and not self.player.could_raise(amount):
            self._refuse("All your chips are on the layout")
        else:
            super().with_funds(amount, then)

    def start(self, bets: tuple[Bet, ...]) -> CrapsRound:
        layout = self.layout.adding(*bets)
        if self._opens:
            self._opening = layout.bets
        if self.played is not None:
            self._earlier.extend(self.played.outcome)
        self._line = _line_bets(layout) if layout.point is None else self._line
        self._fresh = True
        return self.game.roll(layout, self.casino.rng)

    def save(self, played: CrapsRound) -> None:
        """The bets that were decided are a round like any other, and the rest stay on the table."""
        layout = played.outcome[-1].after
        if played.bets:
            self.player.keep_on_table(self.game.key, played.staked)
            super().save(played)
        self.player.keep_on_table(self.game.key, layout.total)
        self._count_hand(played.outcome)
        self._opens = False
        self._show(layout)

    def rested(self, played: CrapsRound) -> None:
        if played.bets:
            super().rested(played)

    def withheld(self) -> int:
        if self.played is None or not self.animating:
            return 0
        roll = self.played.outcome[0]
        return self.played.net + roll.before.total - roll.after.total

    def leave(self) -> None:
        contracts = self.layout.cleared()
        with self.player.books.saving():
            if contracts.bets:
                played = self.game.roll_out(contracts, self.casino.rng)
                self.save(played)
                self.playback = Playback(self.scene, played)
            self.player.keep_on_table(self.game.key, 0)
        self.layout = Layout()
        super().leave()

    def riding(self) -> int:
        rolling = self.played if self.animating else None
        return (rolling.outcome[0].before if rolling else self.layout).total or self.stake

    def headline(self) -> Headline:
        if self.animating or (self._fresh and self.played is not None and self.played.bets):
            return super().headline()
        point = self.layout.point
        return Headline(f"The point is {point}" if point else "Coming out", palette.GOLD)

    def prompt(self) -> str:
        if self._choosing_hardway:
            return "Which hardway: 4, 6, 8, or 0 for 10?"
        spot = self._spot_at(self.cursor)
        bet = Bet(spot.kind, self.layout.on(spot), spot.number)
        words = self.scene.bet_name(bet)
        if spot.kind == "field":
            double, treble = (ratio_text(self.game.odds("field", n)) for n in (2, 12))
            words += f" wins {ratio_text(self.game.odds(*spot))}, {double} on 2, {treble} on 12"
        elif spot.number or spot.kind not in LINE_UNDER:
            words += f" wins {ratio_text(self.game.odds(*spot))}"
        if bet.stake:
            words += f" · {chips_text(bet.stake)} on it"
        if is_off(bet, self.layout.point):
            words += " · off this roll"
        return f"{words} · {return_text(self.game, spot.kind).lower()}"

    def status(self, width: int) -> Sequence[Span]:
        if self.animating or self._fresh:
            return super().status(width)
        return [(fit(self.prompt(), width), palette.IVORY)]

    def draw_picture(self, grid: Grid) -> None:
        if self.animating:
            super().draw_picture(grid)
            return
        self.scene.draw(grid, self.played, self.time, Hand(self.layout, self.cursor, self._fresh))
        cloth = self.scene.cloth(grid)
        plan = plan_for(cloth.width, cloth.height)
        plan.tray.of(cloth).on_click(partial(self.casino.press, "space"))
        for number, (x, y, width, height) in plan.numbers.items():
            box = cloth.part(x, y - 1, width, height + 1)
            box.on_click(partial(self._lay, Spot(PLACES[number], number)))
        for site in sites_open(self.layout):
            x, y, width, height = plan.sites[site]
            title = site.kind in HARDWAYS.values() or not site.number
            cloth.part(x, y - title, width, height + title).on_click(partial(self._lay, site))

    def _count_hand(self, rolls: Sequence[Roll]) -> None:
        for roll in rolls:
            point, total = roll.before.point, sum(roll.dice)
            self._rolls += 1
            self._points += total == point
            feats = ("craps-rolls", self._rolls), ("craps-points", self._points)
            self.player.achievements.reach(*feats)
            if point and total == 7:
                self._rolls = self._points = 0

    def _roll_key(self) -> Key:
        """Before a come-out it puts back the line bet. Piped keys were written for a bare roll."""
        layout = self.layout
        if layout.point or _line_bets(layout) or not (self._line and self.casino.animated):
            return Key("space", "Roll", partial(self.place, ()))
        if sum(bet.stake for bet in self._line) > self.player.chips:
            return Key("space", "Roll (no chips for the line)", partial(self.place, ()))
        words = " and ".join(
            f"{chips_text(bet.stake)} on {self.scene.bet_name(bet).lower()}" for bet in self._line
        )
        return Key("space", f"Roll ({words})", partial(self.place, self._line))

    def _spot_at(self, site: Spot) -> Spot:
        on_point = "pass" in site.kind
        return site._replace(number=self.layout.point) if on_point else site

    def _odds_sites(self) -> list[Spot]:
        lines = (bet for bet in self.layout.bets if bet.kind in ODDS_BEHIND and bet.pick)
        spots = (Spot(ODDS_BEHIND[bet.kind], bet.pick) for bet in lines)
        return [site_of(spot) for spot in spots if self.layout.room(spot) > 0]

    def _lay_odds(self) -> None:
        sites = self._odds_sites()
        if sites:
            self._lay(self.cursor if self.cursor in sites else sites[0])
        elif any(bet.kind in LINE_UNDER for bet in self.layout.bets):
            self._refuse("You have all the odds that the table allows")
        else:
            self._refuse(_NEEDS_A_POINT)

    def _lay_full_odds(self) -> None:
        """Behind every bet that has room, the oldest first, for as long as the wallet lasts."""
        sites = self._odds_sites()
        if not sites:
            self._lay_odds()
        for site in sites:
            self._lay(site, HOUSE_LIMIT)
            if self.player.chips < self.game.least_stake:
                break

    def _lay(self, site: Spot, most: int = 0) -> None:
        """A full chip or `most`, or as much of that as the rules and the wallet allow."""
        spot, least = self._spot_at(site), self.game.least_stake
        self.cursor, self._fresh, self._choosing_hardway = site, False, False
        room = min(self.layout.room(spot), HOUSE_LIMIT - self.layout.on(spot))

        def lay() -> None:
            stake = min(most or self.stake, room, self.player.chips // least * least)
            self._set(self.layout.adding(Bet(spot.kind, stake, spot.number)))

        if room <= 0:
            self._refuse(_refusal(spot, self.layout))
        else:
            self.with_funds(least, lay)

    def _take_down(self) -> None:
        spot = self._spot_at(self.cursor)
        if spot.kind.endswith("come-odds") and not self.layout.on(spot):
            spot = Spot(LINE_UNDER[spot.kind], spot.number)
        if self.layout.on(spot):
            self._come_down(self.layout.taking_down(spot))
        else:
            self._refuse("You have nothing there")

    def _come_down(self, layout: Layout) -> None:
        if layout == self.layout:
            self._refuse("A pass or come bet stays up once it has its point")
        else:
            self._set(layout)

    def _set(self, layout: Layout) -> None:
        self.player.keep_on_table(self.game.key, layout.total)
        if _line_bets(self.layout) and not _line_bets(layout) and layout.point is None:
            self._line = ()  # It was taken down, so Space must not put it back.
        self.remark, self._fresh = (), False
        self._show(layout)
        self.casino.play(sounds.chips)

    def _show(self, layout: Layout) -> None:
        self.layout = layout
        self._opens |= not layout.bets
        if self.cursor not in sites_open(self.layout):
            self.cursor = Spot("pass")

    def _refuse(self, reason: str) -> None:
        self.remark = [(reason, palette.GOLD)]

    def _choose_hardway(self, choosing: bool) -> None:
        self._choosing_hardway, self._fresh, self.remark = choosing, False, ()

    def _ask_coach(self) -> None:
        total, average = chips_text(self.layout.total), worth(self.game, self.layout) / CHIP
        note = f"Your {total} on the layout: {average:+z,.2f} on average" * bool(self.layout.bets)
        self.casino.open(CostsPanel(self.casino, self.game, note, len(self.game.kinds)))

    def _move(self, across: int, down: int) -> None:
        self.cursor = neighbour(self.cursor, sites_open(self.layout), across, down)
        self.remark, self._fresh = (), False


_NEEDS_A_POINT = "Odds go behind a line or come bet that has its point"


def _line_bets(layout: Layout) -> tuple[Bet, ...]:
    return tuple(bet for bet in layout.bets if bet.kind in ("pass", "dont-pass"))


def _refusal(spot: Spot, layout: Layout) -> str:
    if spot.kind.endswith("pass") and layout.point:
        return "The line is closed while the puck is on: M and N make a come bet"
    if spot.kind.endswith("come") and not layout.point:
        return "Come bets need the puck on: P and D bet on the line"
    return "That is as much as the table allows there" if layout.on(spot) else _NEEDS_A_POINT


SCENE, TABLE, IDLE = CrapsScene, CrapsTable, CrapsIdle
