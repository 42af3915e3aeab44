"""The process that works out odds: a line of JSON text in, a pickled answer out."""

import json
import os
import pickle
import sys
from typing import NamedTuple

from dicehall.chance.digest import Digest
from dicehall.chance.report import figures
from dicehall.dice import parse_text


class Answer(NamedTuple):
    digest: Digest
    figures: list[str]
    """Made here, because a sample's intervals take a pass over every total."""


def serve() -> None:
    if sys.platform != "win32":
        # Frames come first.
        os.nice(10)
    from dicehall.chance.distribution import digest, distribution_of

    _send(True)
    for line in sys.stdin.buffer:
        odds = digest(distribution_of(parse_text(json.loads(line))))
        _send((odds, figures(odds)))


def _send(message: object) -> None:
    pickle.dump(message, sys.stdout.buffer)
    sys.stdout.buffer.flush()


if __name__ == "__main__":
    serve()
