"""`--share`, `--table` and `--webhook`: rolling in company."""

import argparse
import os
from collections import deque
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial

from dicehall.cli.arguments import USAGE_ERROR, Parser
from dicehall.cli.messages import complain
from dicehall.dice import Roll
from dicehall.dice.seeds import Seed
from dicehall.web.links import TableError, read_link

_NOT_AT_A_TABLE = ("--interactive", "--expected-value", "--count", "--record")


def in_company(
    parser: Parser,
    options: argparse.Namespace,
    text: str,
    seed: Seed | None,
    *,
    arena: Callable[..., int] | None,
    show: Callable[[Roll], int],
) -> int:
    """`arena` opens it, if there is a terminal for it. `show` prints a roll."""
    _refuse_mismatches(parser, options, text, has_arena=arena is not None)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        if options.table is not None and arena is None:
            from dicehall.cli.table_roll import roll_once

            return roll_once(read_link(options.table), options, text, show)
        with ExitStack() as opened:
            return _sit_down(options, seed, arena, opened)
    except TableError as error:
        complain(str(error))
        return USAGE_ERROR


def _sit_down(
    options: argparse.Namespace,
    seed: Seed | None,
    arena: Callable[..., int] | None,
    opened: ExitStack,
) -> int:
    from dicehall.casino.player.read_only import saved_style
    from dicehall.sitting.outcomes import Outcome, Rolled
    from dicehall.sitting.rulebook import Rulebook
    from dicehall.web.webhook import Webhook

    notices: deque[tuple[str, str]] = deque(maxlen=10)

    def tell(title: str, trouble: str) -> None:
        notices.append((title, trouble)) if arena else complain(trouble)

    url = os.environ.get("DICE_WEBHOOK", "").strip() if options.webhook is None else options.webhook
    webhook = opened.enter_context(closing(Webhook(url, partial(tell, "Discord")))) if url else None

    def post(outcome: Outcome) -> None:
        if webhook and isinstance(outcome, Rolled) and not outcome.hidden:
            webhook.post(outcome.player or options.name or "", outcome.roll, outcome.typed)

    rulebook, style = Rulebook(options.scope(), options.dialect), saved_style()
    if options.share:
        from dicehall.cli.share import hosting, serve
        from dicehall.web.host_company import HostCompany
        from dicehall.web.server import Server

        server = opened.enter_context(closing(Server(hosting(options, seed, style), rulebook)))
        server.table.on_open_roll, server.table.on_trouble = post, partial(tell, "Roll log")
        if arena is None:
            return serve(server, as_json=options.json)
        return arena(company=HostCompany(server), notices=notices)
    assert arena is not None
    if options.table is None:
        return arena(listener=post, notices=notices)

    from dicehall.web.remote_seat import RemoteSeat

    seat = RemoteSeat(read_link(options.table), options.name, rulebook, style.dice)
    opened.enter_context(closing(seat)).on_own_roll = post
    return arena(company=seat, notices=notices)


def _refuse_mismatches(
    parser: Parser, options: argparse.Namespace, text: str, *, has_arena: bool
) -> None:
    def given(*flags: str) -> str:
        values = ((flag, getattr(options, flag[2:].replace("-", "_"), None)) for flag in flags)
        return next((flag for flag, value in values if not (value is None or value is False)), "")

    if options.share:
        if flag := given("--table", "--print", "--verbose", "--markdown", *_NOT_AT_A_TABLE):
            parser.error(f"--share hosts a table, so it cannot go with {flag}")
        if text.strip() and not has_arena:
            parser.error("--share only serves here; roll there with --table LINK --name NAME")
        return
    if flag := given("--lan", "--port", "--public-url"):
        parser.error(f"{flag} goes with --share")
    if options.webhook is not None and not has_arena:
        parser.error("--webhook goes with the arena or with --share")
    if options.table is None:
        if not has_arena:
            parser.error("--name goes with --share, --table or --webhook")
    elif flag := given("--seed", *_NOT_AT_A_TABLE) or "-" * (text == "-"):
        parser.error(f"the host makes each roll at a table, so --table cannot go with {flag}")
    elif not (options.name or "").strip():
        parser.error("--table needs your name there, as in --name Mira")
    elif not (has_arena or text.strip()):
        parser.error("give an expression to roll at the table, such as d20+5")
