"""`dicehall log`: the rolls of the arena, and how the dice have run."""

import argparse
import json
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import Any

from dicehall.chance.luck import Luck, luck_of
from dicehall.cli.arguments import Parser, positive
from dicehall.cli.messages import complain
from dicehall.cli.sheets import add_campaign_flag
from dicehall.cli.spreadsheet import as_text, csv_writer
from dicehall.cli.streams import is_terminal
from dicehall.dice.text import printable
from dicehall.storage.errors import DamagedSaveError, SaveError
from dicehall.storage.roll_log import LoggedRoll, RollLog, log_path

_EXAMPLES = """\
examples:
  dicehall log -n 20                the last 20 rolls
  dicehall log --since 6h --dice    how the dice have run tonight
  dicehall log --csv > rolls.csv"""
_UNITS = {"m": "minutes", "h": "hours", "d": "days"}


def build_parser() -> Parser:
    parser = Parser(
        "dicehall log",
        "Print the rolls made in the arena, and how the dice have run against expectation.",
        _EXAMPLES,
    )
    add, mode = parser.add_argument, parser.add_mutually_exclusive_group().add_argument
    add("-n", "--count", type=positive, metavar="N", help="only the last N rolls")
    add("--since", type=_moment, metavar="WHEN", help="from 2026-03-14, today, or 6h or 7d ago")
    add("--dice", action="store_true", help="only how the dice have run")
    mode("--json", action="store_true", help="a JSON object a line")
    mode("--csv", action="store_true", help="a table for a spreadsheet")
    mode("--clear", action="store_true", help="forget every roll")
    add_campaign_flag(parser)
    add("--table", metavar="LINK", help="the log of a shared table")
    return parser


def main(argv: list[str]) -> int:
    parser = build_parser()
    options, words = parser.parse_with_words(argv)
    if words:
        parser.error(f"takes only options, not '{words[0]}'")
    if options.clear and (options.count or options.since is not None or options.dice):
        parser.error("--clear forgets every roll, so it cannot go with -n, --since or --dice")
    if options.table is not None:
        if options.clear or options.campaign:
            parser.error("--table reads the host's log, so it cannot go with --clear or --campaign")
        return _print_remote(options)
    path = log_path(options.campaign)
    try:
        if options.clear:
            return _clear(path)
        # With no file, an empty log in memory: reading creates nothing.
        with RollLog(path if path.exists() else None, read_only=True) as log:
            _print(log, options)
    except SaveError as error:
        complain(str(error))
        return 1
    return 0


def _print_remote(options: argparse.Namespace) -> int:
    from dicehall.web.links import TableError, read_link
    from dicehall.web.remote_log import RemoteLog

    try:
        with RemoteLog(read_link(options.table)) as log:
            _print(log, options)
    except (TableError, SaveError) as error:
        complain(str(error))
        return 1
    return 0


def _print(log: RollLog, options: argparse.Namespace) -> None:
    whole = (options.json or options.csv) and not options.dice
    rolls = log.rolls(options.since or 0, options.count, whole=whole)
    if whole:
        (_write_json if options.json else _write_csv)(_records(log, rolls, options.csv), _COLUMNS)
        return
    faces: defaultdict[int, Counter[int]] = defaultdict(Counter)
    listed = 0
    for roll in rolls:
        listed += 1
        log.count_faces(roll, faces)
        if not options.dice:
            print(_line(roll))
    lucks = [luck_of(sides, faces[sides]) for sides in sorted(faces) if sides > 1]
    if options.json or options.csv:
        (_write_json if options.json else _write_csv)(map(Luck._asdict, lucks), Luck._fields)
    elif not listed:
        print("No rolls." if options.since else "No rolls yet. Each roll in the arena is logged.")
    elif lucks:
        print(*([] if options.dice else [""]), *_luck_table(lucks), sep="\n")


def _line(roll: LoggedRoll) -> str:
    when = datetime.fromtimestamp(roll.time)
    was = "" if roll.was is None else f"{roll.came_from} {roll.was} to {roll.result}: "
    heading = f"{roll.heading}  |  " * bool(roll.heading)
    return printable(f"{roll.number:>5}  {when:%Y-%m-%d %H:%M:%S}  {heading}{was}{roll.breakdown}")


def _luck_table(lucks: Iterable[Luck]) -> Iterator[str]:
    yield f"{'die':>6}{'thrown':>9}{'mean':>8}{'expected':>10}{'top':>7}{'ones':>7}{'expected':>10}"
    for each in lucks:
        yield (
            f"{f'd{each.sides}':>6}{each.thrown:>9,} {each.mean:>7.2f} {each.expected_mean:>9.2f}"
            f" {each.top_faces:>6,} {each.ones:>6,} {each.expected_each:>9,.1f}  {each.verdict}"
        )


_COLUMNS = (
    *("number", "time", "expression", "result", "success", "was", "breakdown"),
    *("typed", "player", "hidden"),
)


def _records(log: RollLog, rolls: Iterable[LoggedRoll], flat: bool) -> Iterator[dict[str, object]]:
    for roll in rolls:
        try:
            # Another's hidden roll comes from a table with nothing in it.
            is_veiled = roll.is_secret and not roll.roll
            whole: Any = None if is_veiled else json.loads(roll.roll)
            expression = "" if is_veiled else whole["expression"]
        except (ValueError, TypeError, KeyError):
            raise log.damaged(f"roll {roll.number} makes no sense") from None
        when = datetime.fromtimestamp(roll.time).astimezone().isoformat(timespec="seconds")
        values = roll.number, when, expression, roll.result, roll.success, roll.was, roll.breakdown
        record = dict(
            zip(_COLUMNS, (*values, roll.typed, roll.player, roll.is_secret), strict=True)
        )
        yield record | ({} if flat else {"roll": whole})


def _write_json(records: Iterable[dict[str, object]], _columns: Iterable[str]) -> None:
    for record in records:
        print(json.dumps(record))


def _write_csv(records: Iterable[dict[str, object]], columns: Iterable[str]) -> None:
    writer = csv_writer()
    writer.writerow(columns)
    writer.writerows(map(_cell, record.values()) for record in records)


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str) and not value.removeprefix("-").isdecimal():
        return as_text(value)
    return value


def _clear(path: Path) -> int:
    if not path.exists():
        print("The log is empty.")
        return 0
    if is_terminal(sys.stdin) and not _agrees():
        complain("Nothing was cleared.")
        return 1
    try:
        with RollLog(path) as log:
            log.clear()
    except DamagedSaveError:
        path.unlink()
    print("The log is cleared.")
    return 0


def _agrees() -> bool:
    try:
        return input("Forget every roll in the log? [y/N] ").strip().lower() in ("y", "yes")
    except (EOFError, UnicodeDecodeError):
        print()
        return False


def _moment(text: str) -> float:
    text = text.strip().lower()
    try:
        if text[-1:] in _UNITS and text[:-1].strip().isdecimal():
            return (
                datetime.now().timestamp()
                - timedelta(**{_UNITS[text[-1]]: int(text[:-1])}).total_seconds()
            )
        days_ago = {"today": 0, "yesterday": 1}.get(text)
        if days_ago is not None:
            text = str(date.today() - timedelta(days_ago))
        return datetime.fromisoformat(text.upper()).timestamp()
    except (ValueError, OverflowError, OSError):
        raise argparse.ArgumentTypeError(
            f"needs a date such as 2026-03-14, today, or an age such as 6h, not {text[:20]!r}"
        ) from None
