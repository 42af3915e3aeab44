"""Drives the casino with keys and a hand-turned clock, with no terminal."""

from dicehall.casino.games.cards.deck import RANKS, Shoe
from dicehall.casino.games.money import CHIP
from dicehall.casino.games.registry import ATTRACTIONS
from dicehall.casino.player.player import CAGE, GIFTS, ON_TABLE, Player
from dicehall.casino.save import SaveFile
from dicehall.casino.screens.casino import Casino
from dicehall.casino.screens.house.welcome import welcome
from dicehall.casino.screens.kit.idle import open_idle
from dicehall.casino.screens.kit.page import FRAME
from dicehall.casino.screens.kit.views import open_table


class Driver:
    def __init__(
        self,
        game=None,
        *,
        seed=1,
        size=(80, 24),
        animated=False,
        chips=None,
        dollars=100,
        idle=False,
        path=None,
    ):
        """`game` is a key or an instance, perhaps rigged. With no path the save is in memory."""
        self.player = Player(SaveFile(path))
        if chips is not None:
            self.player.reset(chips * CHIP, dollars * 100)
        self.casino = Casino(self.player, seed, animated=animated)
        self.casino.window = self
        self.sounds, self.thrown = [], []
        self.size = size
        game = ATTRACTIONS[game] if isinstance(game, str) else game
        (open_idle if idle else welcome)(self.casino, game)
        self.frame()

    def play(self, sound):
        self.sounds.append(sound)

    def open_arena(self, roll=None):
        self.thrown.append(roll)

    def copy_to_clipboard(self, text):
        self.clipboard = text

    def sit(self, key):
        open_table(self.casino, ATTRACTIONS[key])
        return self

    @property
    def page(self):
        return self.casino.pages[-1]

    @property
    def text(self):
        return self.frame().plain()

    def frame(self):
        return self.casino.frame(*self.size)

    def press(self, keys):
        """Space-separated characters and key names: "b 2 5 enter s space"."""
        for key in keys.split():
            self.casino.press(key)
            self.frame()
        return self

    def type(self, text):
        for char in text:
            self.casino.press(char)
        return self

    def click(self, words):
        """Click where these words last appear on the screen."""
        y, line = [(y, line) for y, line in enumerate(self.text.split("\n")) if words in line][-1]
        self.casino.click(line.rindex(words), y)
        return self

    def wait(self, seconds):
        for _ in range(round(seconds / FRAME)):
            self.casino.tick(FRAME)
        return self

    def settle(self, limit=600):
        """Let time pass until the page waits for a key."""
        for _ in range(limit * 4):
            if self.page.pace() is None:
                return self
            self.casino.tick(0.25)
        raise AssertionError("the page never came to rest")

    def assert_mirrored(self):
        """The house has won exactly what the wallet has lost, by every route that records it."""
        player, books = self.player, self.player.books
        on_tables = sum(n for name, n in books.balances().items() if name.startswith(ON_TABLE))
        brought = -books.balance(GIFTS) - books.balance(CAGE)
        ledger, stats = player.ledger, [player.stats(key) for key in ATTRACTIONS]
        assert player.chips >= 0 and player.dollars >= 0
        assert brought - player.chips - on_tables == ledger.balance
        assert ledger.balance == ledger.collected - ledger.paid == sum(s.house for s in stats)
        assert dict(player.save.run("SELECT name, balance FROM accounts")) == books.balances()


def cards(text):
    """From "AS 10h 2c"."""
    return [4 * RANKS.index(name[:-1]) + "CDHS".index(name[-1]) for name in text.upper().split()]


def stacked(text):
    """A shuffle that deals these cards in order, every hand: `Blackjack(shuffle=stacked(...))`."""

    class Stacked(Shoe):
        def __init__(self, decks, rng):
            self.deal = iter(cards(text)).__next__

    return Stacked


_STRAY_KEYS = [*"abcdefghijklmnoprstuvwxyzQ0123456789 ?/[é龍", "enter", "escape", "tab", "up", "f5"]


def mash(driver, rng, steps, sizes, stay):
    """Press keys, mostly ones on offer, between clicks, resizes and pauses. Yields after each.

    Nothing is pressed that would close the page `stay`.
    """
    for _ in range(steps):
        keys = driver.page.keys()
        offered = [name for key in keys for name in key.names.split()]
        chance = rng.random()
        if chance < 0.06:
            driver.size = rng.choice(sizes)
        elif chance < 0.1:
            driver.casino.click(rng.randrange(driver.size[0]), rng.randrange(driver.size[1] - 4))
        elif chance < 0.2:
            driver.wait(rng.random())
        else:
            key = rng.choice(offered if chance < 0.85 else _STRAY_KEYS)
            if "enter" in offered and rng.random() < 0.3:
                key = "enter"
            if driver.page is not stay or key.lower() not in ("q", "escape"):
                driver.casino.press(key)
        if stay not in driver.casino.pages:
            driver.casino.open(stay)
        driver.frame()
        yield
