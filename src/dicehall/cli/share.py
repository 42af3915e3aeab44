"""`dicehall --share`: host a table, in the arena or with no screen at all."""

import argparse
import json
import signal
import sys
import threading
from contextlib import closing

from dicehall.casino.player.read_only import saved_style
from dicehall.cli.messages import complain
from dicehall.dice.seeds import Seed
from dicehall.sitting.rulebook import Rulebook
from dicehall.web.links import read_address
from dicehall.web.protocol import USUAL_PORT
from dicehall.web.server import Hosting, Server


def share(options: argparse.Namespace, text: str, seed: Seed | None, *, in_arena: bool) -> int:
    hosting = Hosting(
        campaign=options.campaign,
        name=options.name or "",
        port=USUAL_PORT if options.port is None else options.port,
        lan=options.lan,
        public_url=read_address(options.public_url) if options.public_url else "",
        seed=seed,
        logged=not options.no_log,
        style=saved_style(),
    )
    with closing(Server(hosting, Rulebook(options.scope(), options.dialect))) as server:
        server.table.on_notice = complain
        stopping = threading.Event()
        signal.signal(signal.SIGTERM, lambda *_: stopping.set())
        print(json.dumps({"link": str(server.link), "host_link": str(server.host_link)}))
        sys.stdout.flush()
        while not stopping.wait(0.5):
            pass
    return 0
