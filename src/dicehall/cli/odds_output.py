"""Odds in the form that the flags ask for."""

from __future__ import annotations

from argparse import Namespace
from typing import TYPE_CHECKING

from dicehall.charts.grids import markdown
from dicehall.charts.joint import JointTable
from dicehall.charts.rolls import RollCharts
from dicehall.charts.showing import Showable, save_picture
from dicehall.cli import odds_data
from dicehall.cli.messages import complain
from dicehall.cli.painting import show, window

if TYPE_CHECKING:
    from dicehall.chance.pairs import JointOdds


def present(shown: Showable, options: Namespace) -> None:
    """The picture, and the chart or the Markdown. JSON and CSV are the caller's to write."""
    if options.plot is not None and (warning := save_picture(shown, options.plot)):
        complain(warning)
    if options.markdown:
        print(markdown(shown.grids()))
    elif not (options.json or options.csv) and (lines := shown.lines(*window())):
        show(lines)


def present_rolls(shown: RollCharts, options: Namespace) -> None:
    present(shown, options)
    if options.csv and shown.view == "summary":
        odds_data.write_summary_csv(shown.rolls)
    elif options.csv:
        odds_data.write_csv(shown.rolls)
    elif options.json:
        odds_data.write_json(shown.rolls, shown.compared and options.anydice is None)


def present_joint(odds: JointOdds, options: Namespace) -> None:
    present(table := JointTable(odds), options)
    if options.csv:
        odds_data.write_joint_csv(table)
    elif options.json:
        odds_data.write_joint_json(table)
