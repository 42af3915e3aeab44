"""Achievements, as they are earned at the tables, and the dice and felts that they unlock."""

from random import Random

import pytest

from dicehall.arena.styles import DICE, FELTS
from dicehall.casino.games.cards.blackjack import Blackjack
from dicehall.casino.games.cards.hi_lo import HiLo
from dicehall.casino.games.cards.video_poker import VideoPoker
from dicehall.casino.games.dice.players import Seat, Skill
from dicehall.casino.games.registry import GAMES
from dicehall.casino.player.achievements import ACHIEVEMENTS
from dicehall.casino.player.player import Player
from dicehall.casino.player.read_only import saved_style
from dicehall.casino.save import save_path
from tests.casino.games.dice.test_craps import Shooter
from tests.casino.screens.driver import Driver, stacked


class Sixes(Random):
    def random(self):
        return 0.99


def earned(driver):
    """As a later sitting would find them."""
    return [each.title for each in Player(driver.player.save).achievements.earned()]


def test_every_set_and_felt_can_be_had():
    assert {"", *DICE} - {each.dice for each in ACHIEVEMENTS} == {"classic", "gold"}
    assert {"", *FELTS} - {each.felt for each in ACHIEVEMENTS} == {"green"}


@pytest.mark.parametrize(
    ("game", "deal", "keys", "titles"),
    [
        (VideoPoker, "As Ks Qs Js 10s", "1 2 3 4 5 d", ["Royal flush", "Long shot"]),
        (VideoPoker, "9s Ks Qs Js 10s", "1 2 3 4 5 d", []),
        (Blackjack, "2c 10d 3h 8s 4c 5c 6c", "h h h s", ["Five cards"]),
        (Blackjack, "2c 10d 3h Ks 4c 5c 2d", "h h h s", []),
        (HiLo, "2c 3c 4c 5c 6c 7c 8c 9c 10c", "h " * 8 + "c", ["Nerves of steel"]),
        (HiLo, "2c 3c 4c 5c 6c 7c 8c 9c 2d", "h " * 8, []),
    ],
)
def test_rare_hands(game, deal, keys, titles):
    assert earned(Driver(game(shuffle=stacked(deal))).press(f"space {keys}")) == titles


@pytest.mark.parametrize(
    ("set_up", "help_", "won"),
    [("2", "", True), ("", "", False), ("2 t s enter", "", False), ("2", "! q", False)],
)
def test_beating_hard_at_a_full_game_of_pig_alone(set_up, help_, won):
    driver = Driver("pig").press(set_up)
    driver.casino.rng = Sixes()
    assert driver.press(f"space {help_}" + " r" * 17).page.played.winner == 0
    assert earned(driver) == ["Whole hog"] * won


def test_yahtzee_and_luck_bet():
    driver = Driver("yahtzee")
    driver.casino.rng, driver.page.seats = Sixes(), [Seat("Ann")]
    driver.press("space r m r g" + " r s enter" * 11)
    assert earned(driver) == ["Three hundred", "Twice in a game"]
    driver.player.set_jackpot(500)
    assert "Clean sweep" in earned(driver.sit("luck-bet").press("space"))


@pytest.mark.parametrize(("key", "title"), [("yahtzee", "Outrolled"), ("tournament", "Master")])
def test_only_a_win_against_hard_counts(key, title):
    outcomes = set()
    for seed in range(40):
        driver = Driver(key, seed=seed)
        driver.page.seats = [Seat("Ann"), Seat("Bob", Skill.HARD)]
        table = driver.press("3" if key == "tournament" else "space").page
        while not (played := table.played).finished:
            table.act(played.passive() if key == "tournament" else played.bot_move(Skill.HARD))
        won = played.net == 46_000 if key == "tournament" else played.winners == [0]
        assert (title in earned(driver)) == won
        if (outcomes := outcomes | {won}) == {True, False}:
            return
    pytest.fail("every game went the same way")


@pytest.mark.parametrize("lapse", ["", "space h", "space ! s", "q o g q 2 1 space s q q o g q"])
def test_a_faultless_shoe_is_ended_by_a_mistake_the_coach_or_an_ungraded_move(lapse):
    game = Blackjack(shuffle=stacked("10c 6d 10h 10s 10d"))
    driver = Driver(game)
    driver.player.configure(grading=True)
    driver.press("space s " * 49 + lapse)
    if driver.page.title == "dicehall casino":
        driver.casino.open(type(driver.sit("blackjack").page)(driver.casino, game))
    assert earned(driver.press("space s")) == ["Faultless shoe"] * (not lapse)


def test_a_long_hand_is_announced_once_the_dice_land_and_takes_no_key():
    driver = Driver("craps", animated=True)
    driver.casino.rng = Shooter("13 16 " + "13 22 " * 3 + "13 " + "23 " * 13 + "22")
    for _ in range(21):
        driver.press("space").settle()
    assert earned(driver) == []
    assert "Achievement" not in driver.press("space").text
    assert "Hot shooter · unlocks ember dice" in driver.settle().text
    assert driver.press("space").page.animating and earned(driver) == ["Hot shooter", "On fire"]


def test_the_grand_tour():
    driver, rng = Driver(), Random(1)
    for game in GAMES.values():
        assert "Grand tour" not in earned(driver)
        played = game.play(game.plans[0], game.least_stake, rng)
        driver.player.record(game.key, played)
        driver.player.count_feats(played, helped=True)
    assert "Grand tour" in earned(driver)


def test_only_what_is_unlocked_can_be_chosen_and_the_arena_sees_it():
    driver = Driver(path=save_path()).press("7 d f")
    assert saved_style() == ("classic", "green")
    driver.player.achievements.reach(("pig-hard", 1), ("daily", 1))
    assert driver.press("d f").player.style == saved_style() == ("jade", "blue")
    assert driver.press("q s 5").player.style == saved_style() == ("gold", "blue")
    assert driver.press("q o r y").player.style == saved_style() == ("classic", "blue")
    assert driver.press("q 7 d").player.style.dice == "jade"


@pytest.mark.parametrize("size", [(80, 24), (110, 30), (200, 60)])
def test_every_task_can_be_read_whole(size):
    driver = Driver(size=size).press("7")
    for each in ACHIEVEMENTS:
        assert each.task in driver.text and not driver.frame().cut
        driver.press("j")
