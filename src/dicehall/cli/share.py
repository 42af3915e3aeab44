"""`dicehall --share` with no screen: say where the table is, and serve until stopped."""

import argparse
import json
import signal
import sys
import time
from contextlib import suppress

from dicehall.arena.styles import Style
from dicehall.dice.seeds import Seed
from dicehall.web.links import qr_blocks, read_address
from dicehall.web.protocol import USUAL_PORT
from dicehall.web.server import Hosting, Server


def hosting(options: argparse.Namespace, seed: Seed | None, style: Style) -> Hosting:
    return Hosting(
        campaign=options.campaign,
        name=options.name or "",
        port=USUAL_PORT if options.port is None else options.port,
        lan=options.lan,
        public_url="" if options.public_url is None else read_address(options.public_url),
        seed=seed,
        logged=not options.no_log,
        style=style,
    )


def serve(server: Server, *, as_json: bool) -> int:
    usual = signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        if as_json:
            print(json.dumps({"link": str(server.link), "host_link": str(server.host_link)}))
        else:
            print(
                f"Players join at    {server.link}",
                f"Your own link is   {server.host_link}",
                sep="\n",
            )
            # Without colours, it is drawn for a dark terminal.
            print("", *qr_blocks(server.link), "", *server.advice, sep="\n")
        sys.stdout.flush()
        while True:
            time.sleep(3600)
    signal.signal(signal.SIGTERM, usual)
    return 0
