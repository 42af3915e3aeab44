"""The process that works out odds: a line of JSON text in, a pickled Digest out."""

import json
import os
import pickle
import sys


def serve() -> None:
    if hasattr(os, "nice"):
        # Frames come first.
        os.nice(10)
    from dicehall.chance.distribution import digest, distribution_of
    from dicehall.dice import parse_text

    for line in sys.stdin.buffer:
        answer = digest(distribution_of(parse_text(json.loads(line))))
        pickle.dump(answer, sys.stdout.buffer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    serve()
