"""`dicehall --table LINK -p ROLL`: one line, entered at a table."""

import argparse
from collections.abc import Callable
from contextlib import closing

from dicehall.cli.messages import complain
from dicehall.dice import DiceError, Roll
from dicehall.dice.text import printable
from dicehall.web.client import TableClient
from dicehall.web.links import Link
from dicehall.web.protocol import Enter, Message, Refusal
from dicehall.web.sheet_upload import SheetUpload


def roll_once(
    link: Link, options: argparse.Namespace, line: str, show: Callable[[Roll], int]
) -> int:
    heard: list[Message] = []
    sheets = SheetUpload().request(options.scope(), line)
    with closing(TableClient(link, options.name, recent=0, wants=("records",))) as client:
        client.hear = heard.append
        client.open()
        if client.welcome["seeded"]:
            complain("the host has seeded this table's dice")
        try:
            if sheets is not None:
                client.ask(sheets)
            done = client.ask(Enter(line=line, dialect=options.dialect))
        except Refusal as refusal:
            raise DiceError(refusal.message, refusal.position, line) from None
    name = next(each["you"]["name"] for each in heard if each["type"] == "seated")
    told = [*done["notes"]]
    for each in heard:
        if each["type"] == "notice" and each["player"] == name:
            told += each["lines"]
    for each in heard:
        if each["type"] == "entry" and each["number"] == done["number"]:
            for note in told:
                complain(note)
            roll = Roll.from_json(each["record"]["roll"])
            for hint in roll.hints:
                complain(f"hint: {hint}")
            return show(roll)
    # A line such as /next rolls nothing, and these are all that it has to say.
    for note in told:
        complain(note) if options.json else print(printable(note))
    return 0
