"""Kills a table's host as its players roll: `python -m tests.endurance.host_kills 200`."""

import os
import socket
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from random import Random

from dicehall.storage.roll_log import RollLog, log_path
from dicehall.web.client import TableClient
from dicehall.web.links import read_link
from dicehall.web.protocol import ROLLS_A_SECOND, Enter
from tests.waiting import wait_until
from tests.web.hosts import host_process


class Player:
    """The real client, which nobody tells that the host is back."""

    def __init__(self, link, name):
        self.client, self.name = TableClient(read_link(link), name), name
        self.seen, self.sent, self.counters = [], {}, {}
        self.client.hear = self._hear
        self.client.open()

    def _hear(self, message):
        if message["type"] == "entry":
            self.seen.append((message["number"], message["typed"], message["result"]["headline"]))
        elif message["type"] == "tracker":
            self.counters = {each["name"]: each["value"] for each in message["counters"]}

    def roll(self):
        line = f"score += 3d100 # {self.name} {len(self.sent)}"
        self.sent[line] = self.client.send(Enter(line=line))

    @property
    def is_back(self):
        assert not self.client.is_over, self.client.trouble
        return not self.client.trouble and all(each.done() for each in self.sent.values())

    def close(self):
        self.client.close()


def kill_hosts(times, rng):
    """Returns how many rolls were made, and how many requests a kill left unanswered."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    players, unanswered = [], 0
    with ExitStack() as seated:
        for _ in range(times):
            with host_process(port=port) as host:
                if not players:
                    players = [seated.enter_context(closing(Player(host.link, n))) for n in "abc"]
                wait_until(lambda: all(each.is_back for each in players))  # noqa: B023
                # Fewer than the limit, with those that were sent again.
                for _ in range(ROLLS_A_SECOND // 2):
                    time.sleep(rng.uniform(0, 0.05))
                    for player in players:
                        player.roll()
                time.sleep(rng.uniform(0, 0.02))
                host.process.kill()
            wait_until(lambda: all(each.client.trouble for each in players))  # noqa: B023
            unanswered += sum(not sent.done() for each in players for sent in each.sent.values())
        with host_process(port=port):
            made = sum(len(each.sent) for each in players)
            wait_until(lambda: all(each.is_back and len(each.seen) >= made for each in players))
            with RollLog(log_path(), read_only=True) as log:
                assert log.run("PRAGMA integrity_check") == [("ok",)]
                logged = [(r.number, r.typed, r.result) for r in log.rolls(whole=False)]
            scores = {
                f"{each.name}.score": sum(
                    int(total) for _, line, total in logged if line in each.sent
                )
                for each in players
            }
            wait_until(lambda: all(each.counters == scores for each in players))
    assert sorted(line for _, line, _ in logged) == sorted(s for p in players for s in p.sent)
    for player in players:
        assert player.seen == logged, "a roll was lost, changed, repeated or out of order"
    return len(logged), unanswered


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_DATA_HOME"] = os.environ["XDG_CONFIG_HOME"] = scratch
        os.environ.pop("DICE_WEBHOOK", None)
        rolls, cut_short = kill_hosts(int(sys.argv[1]), Random())
    print(f"{rolls:,} rolls, each made once and seen by all; a kill cut {cut_short:,} short")
