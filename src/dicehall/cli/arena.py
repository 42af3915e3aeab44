"""`dicehall [EXPR]` in a terminal: open the arena."""

import os

from dicehall.dice.seeds import Seed
from dicehall.tui.canvas.probe import choose_graphics


def open_arena(expression: str, *, seed: Seed | None, mute: bool, graphics: str) -> int:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # First, so that the probe swallows as little as possible of what is typed ahead.
    chosen = choose_graphics(graphics)

    from dicehall.sound.speaker import Speaker
    from dicehall.tui.arena.app import ArenaApp
    from dicehall.tui.arena.session import Session

    session = Session(seed, expression)
    app = ArenaApp(session, Speaker(muted=mute), chosen)
    app.run()
    return app.return_code or 0
