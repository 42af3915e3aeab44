"""`dicehall doctor`: what this terminal and machine offer, why, and what would give more."""

import os
import sys
import textwrap
from typing import NamedTuple

from dicehall.cli.arguments import GRAPHICS_CHOICES, Parser
from dicehall.cli.streams import is_terminal
from dicehall.dice.text import printable
from dicehall.version import __version__


class Finding(NamedTuple):
    subject: str
    found: str
    reason: str = ""
    remedy: str = ""


def build_parser() -> Parser:
    parser = Parser(
        "dicehall doctor",
        "Say how the arena will draw and sound here, why, and what would give more.",
        "examples:\n  dicehall doctor\n  dicehall doctor --graphics sixel",
    )
    parser.add_argument(
        "--graphics",
        type=str.lower,
        choices=GRAPHICS_CHOICES,
        default="auto",
        help="report on this choice (default: auto)",
    )
    return parser


def main(argv: list[str]) -> int:
    choice = build_parser().parse_args(argv).graphics
    findings = [*_terminal(choice), _sound(), *_folders()]
    print(f"dicehall {__version__}, Python {sys.version.split()[0]}, {sys.platform}\n")
    for subject, found, reason, remedy in findings:
        print(f"{subject:11}{printable(found)}")
        for label, text in (("Why: ", reason), ("For more: ", remedy)):
            for line in textwrap.wrap(text and label + printable(text), 66, break_on_hyphens=False):
                print(f"{'':13}{line}")
    return 0


def _terminal(choice: str) -> list[Finding]:
    from dicehall.tui.canvas.probe import Graphics
    from dicehall.tui.examination import Examination

    term = os.environ.get("TERM", "")
    if term == "dumb" or not (
        is_terminal(sys.stdin) and (is_terminal(sys.stdout) or is_terminal(sys.stderr))
    ):
        reason = "TERM is dumb" if term == "dumb" else "input or output is not a terminal"
        return [Finding("Graphics", "none; rolls are printed", reason, "run it in a terminal")]
    graphics = Graphics(choice)
    app = Examination(graphics)
    app.run()
    if app.interrupted:
        raise KeyboardInterrupt
    verdict, cell = graphics.verdict, graphics.measured_cell()
    drawing = verdict.protocol.value + ", for dice at rest" * verdict.stills_only
    cell_size = Finding("Cell size", "{}x{} pixels".format(*graphics.cell_size()))
    if cell is None:
        cell_size = cell_size._replace(reason="a guess: neither the terminal nor the system says")
    return [
        Finding("Terminal", f"{graphics.name or 'unnamed'}, {app.size.width}x{app.size.height}"),
        Finding("Graphics", drawing, verdict.reason, verdict.remedy),
        _colours(app.console.color_system, term),
        cell_size,
    ]


def _colours(system: str | None, term: str) -> Finding:
    if os.environ.get("NO_COLOR"):
        return Finding("Colours", "none", "NO_COLOR is set", "unset NO_COLOR")
    if system == "truecolor":
        return Finding("Colours", "24 bits")
    found = "256" if system == "256" else "16"
    if sys.platform == "win32":
        return Finding("Colours", found, "this console has no more", "use Windows Terminal")
    if os.environ.get("COLORTERM", "").strip().lower() in ("truecolor", "24bit"):
        return Finding("Colours", found, "TEXTUAL_COLOR_SYSTEM overrides COLORTERM")
    return Finding(
        "Colours",
        found,
        f"TERM is {term or 'not set'}, and COLORTERM does not say truecolor",
        "export COLORTERM=truecolor, if the terminal has 24 bits",
    )


def _sound() -> Finding:
    try:
        from dicehall.sound.device import Device

        device = Device()
    except ImportError as error:
        return Finding("Sound", "none", str(error), "pip install miniaudio")
    except OSError:
        remote = any(name in os.environ for name in ("SSH_CONNECTION", "SSH_TTY"))
        remedy = "SSH carries no sound; play on your own machine" if remote else "connect one"
        return Finding("Sound", "none", "no audio output could be opened", remedy)
    device.close()
    return Finding("Sound", f"the default output, through {device.backend}")


def _folders() -> list[Finding]:
    from dicehall.storage.database import data_folder

    folder = data_folder()
    nearest = next(each for each in (folder, *folder.absolute().parents) if os.path.lexists(each))
    if os.path.isdir(nearest) and os.access(nearest, os.W_OK | os.X_OK):  # noqa: PTH112
        return [Finding("Data", f"{folder}{'' if nearest == folder else ' (not made yet)'}")]
    reason = f"{nearest} is not a folder that you can write to, so nothing can be saved"
    return [Finding("Data", str(folder), reason, "set XDG_DATA_HOME to another folder")]
