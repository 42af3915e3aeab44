"""The coach at a table: its key, and the grade that it gives each decision."""

from collections.abc import Sequence
from functools import partial
from threading import Thread
from typing import Any

from dicehall.casino.audit.returns import returns_of
from dicehall.casino.games.perfect.advice import Advice, Unit
from dicehall.casino.games.perfect.advisers import COACHES, adviser
from dicehall.casino.screens.kit.coach.costs import CostsPanel
from dicehall.casino.screens.kit.coach.measures import MEASURES
from dicehall.casino.screens.kit.coach.panel import COACH_KEY, COACH_KEYS, CoachedTable, CoachPanel
from dicehall.casino.screens.kit.dialogs import Notice
from dicehall.casino.screens.kit.page import Key
from dicehall.tui import palette

_preparing: dict[str, Thread] = {}


def sit_down(table: CoachedTable) -> None:
    """Get the solver ready while the player is still choosing a bet."""
    game = table.game
    if game.key in COACHES and game.key not in _preparing and table.casino.animated:
        thread = _preparing[game.key] = Thread(target=lambda: adviser(game.key).prepare(game))
        thread.start()


def coach_keys(table: CoachedTable) -> Sequence[Key]:
    """The best move where there is one to make, and otherwise what each bet costs."""
    if not table.coached:
        return ()
    return [Key(COACH_KEYS if _advises(table) else COACH_KEY, "Coach", partial(_open_panel, table))]


def grade(table: CoachedTable, action: Any) -> None:
    """Called just before the player's action is taken, inside its transaction."""
    player, key = table.casino.player, table.game.key
    if key not in COACHES or not table.coached:
        return
    if not player.settings.grading:
        player.count_best_moves(key, best=False)
        return
    advice = _advise(table)
    choice = advice.choice(action)
    if choice is None or len(advice.choices) == 1:
        return
    cost, measure = advice.cost(choice), MEASURES[advice.unit]
    if table.own_move:
        saved = measure.to_saved(cost)
        player.count_best_moves(key, best=not (cost or table.helped))
        player.grade(key, saved, mistake=cost > 0)
        if cost > 0:
            player.history.add_mistake(
                key, advice.situation, choice.label, advice.best.label, saved
            )
    if cost:
        table.remark = [
            (f"✗ That cost {measure.cost(cost)}. ", palette.LOSS),
            (f"Best: {advice.best.label}", palette.IVORY),
        ]
    else:
        table.remark = [("✓ Best move: ", palette.WIN), (choice.label, palette.IVORY)]


def cost_text(key: str, cost: int) -> str:
    """A saved cost of mistakes, in the unit that this game's decisions are graded in."""
    measure = MEASURES[COACHES[key].unit if key in COACHES else Unit.CHIPS]
    return measure.cost(measure.from_saved(cost))


def _advises(table: CoachedTable) -> bool:
    return table.deciding and table.game.key in COACHES


def _open_panel(table: CoachedTable) -> None:
    casino, game = table.casino, table.game
    if _advises(table):
        table.helped = True
        casino.open(CoachPanel(table, _advise(table)))
    elif returns_of(game.key):
        casino.open(CostsPanel(casino, game))
    else:
        casino.open(Notice(casino, "Coach", "Ask again when it is your move."))


def _advise(table: CoachedTable) -> Advice:
    if thread := _preparing.get(table.game.key):
        thread.join()
    return adviser(table.game.key).advise(table.played)
