"""`dicehall [EXPR]` in a terminal: open the arena, and the casino from there."""

import os
from typing import Any

from dicehall.dice.seeds import Seed
from dicehall.dice.syntax.sheets import Scope


def open_arena(
    expression: str,
    *,
    seed: Seed | None,
    mute: bool,
    graphics: str,
    scope: Scope,
    dialect: str,
    logged: bool,
    campaign: str,
    **company: Any,
) -> int:
    """`company` is for `ArenaState`, at a shared table or with a webhook."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

    from dicehall.casino.player.read_only import saved_style
    from dicehall.sound.speaker import Speaker
    from dicehall.storage.errors import SaveError
    from dicehall.tui.arena.app import ArenaApp
    from dicehall.tui.arena.state import ArenaState
    from dicehall.tui.canvas.probe import Graphics
    from dicehall.tui.crossing import keys_held

    state = ArenaState(
        seed, expression, scope=scope, dialect=dialect, logged=logged, campaign=campaign, **company
    )
    mute = mute or state.left_muted
    chosen = Graphics(graphics)
    with keys_held():
        while True:
            app = ArenaApp(state, Speaker(muted=mute), chosen, style=saved_style())
            if not app.run() or app.interrupted:
                return app.return_code or 0

            from dicehall.cli.casino import visit

            mute = app.speaker.muted
            try:
                return visit(state, app.handed_on(), seed=seed, mute=mute, graphics=chosen)
            except SaveError as error:
                state.refusal = str(error)
