"""What tmux knows of the terminal beyond it, and what it will let through."""

import re
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

_FIELDS = "allow-passthrough", "client_termtype", "client_termfeatures", "pane_active"
_SIGHT = "window_active_clients", "pane_in_mode", "window_zoomed_flag", "pane_active"
_PATIENCE = 1.0


@dataclass(frozen=True)
class Tmux:
    passes_through: bool
    terminal: str
    """As it names itself, such as kitty(0.41.1)."""
    terminal_has_sixel: bool
    has_keys: bool
    """Whether this pane is the one to which the terminal's answers would go."""

    @property
    def terminal_has_placeholders(self) -> bool:
        if kitty := re.match(r"kitty\((\d+)\.(\d+)", self.terminal):
            return (int(kitty[1]), int(kitty[2])) >= (0, 28)
        return self.terminal.lower().startswith("ghostty")


def ask_tmux(environ: Mapping[str, str]) -> Tmux | None:
    """None if it can't be asked, as when it runs at the other end of SSH."""
    if (found := _display(environ, _FIELDS)) is None:
        return None
    passthrough, name, features, active = found
    # Before 3.3 there was no such option, and everything passed.
    return Tmux(
        passthrough not in ("0", "off"), name, "sixel" in features.split(","), active == "1"
    )


def is_hidden(environ: Mapping[str, str]) -> bool:
    """Whether no terminal shows this pane now, so that tmux drops what it would pass through."""
    if (found := _display(environ, _SIGHT)) is None:
        return False
    viewers, scrolled, zoomed, active = found
    return viewers == "0" or scrolled != "0" or (zoomed, active) == ("1", "0")


def _display(environ: Mapping[str, str], fields: Sequence[str]) -> list[str] | None:
    if not environ.get("TMUX"):
        return None
    pane = ["-t", environ["TMUX_PANE"]] if environ.get("TMUX_PANE") else []
    command = ["tmux", "display-message", "-p", *pane, "|".join(f"#{{{f}}}" for f in fields)]
    try:
        done = subprocess.run(
            command, env=environ, stdin=subprocess.DEVNULL, capture_output=True, timeout=_PATIENCE
        )
        values = done.stdout.decode().strip().split("|")
    except (OSError, ValueError, subprocess.TimeoutExpired):
        return None
    return values if len(values) == len(fields) else None


def passed_through(sequence: str) -> str:
    return "\x1bPtmux;" + sequence.replace("\x1b", "\x1b\x1b") + "\x1b\\"
