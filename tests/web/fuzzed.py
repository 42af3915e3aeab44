"""A table without sockets, for `tools/fuzz.py table` to send lines of bytes to."""

import asyncio
import json

from dicehall.dice.syntax.sheets import GAMES_ONLY
from dicehall.sitting.memory import Memory
from dicehall.sitting.sitting import Sitting
from dicehall.web.connection import error_message
from dicehall.web.protocol import encode
from dicehall.web.roster import Roster
from dicehall.web.table import Table
from dicehall.web.visit import visit

SAMPLES = (
    '{"type":"enter","id":"a","line":"3d6 vs 9","power":0.5}\n'
    '{"type":"rethrow","number":2,"places":[[0,1]]}\n{"type":"replay","number":1}',
    '{"type":"sheet","name":"a.md","text":"|d2|x|\\n|-|-|\\n|1-2|b|"}\n'
    '{"type":"hint","line":"/hide a","cursor":7,"dialect":"roll20"}\n{"type":"enter","line":"a"}',
    '{"type":"allsheets","sheets":[["m.dice","def hp = 4"]]}\n{"type":"enter","line":"hp -= d4"}\n'
    '{"type":"enter","line":"def x = last"}\n{"type":"sheet","base64":"ZGVmIHk9MQ=="}',
    '{"type":"enter","line":"/init m d4, 2x g 3"}\n{"type":"enter","line":"/next"}\n'
    '{"type":"enter","line":"/undo"}\n{"type":"log","after":0,"last":2}',
    '{"type":"reveal","number":1}\n{"type":"remove","player":"Host"}\n{"type":"relink"}\n'
    '{"type":"join","name":"b","colour":"red"}\n{"type":"enter","line":"/reveal 1"}',
    '{"type":"hello","protocol":1,"secret":"KEY","token":"0123456789012345678901","name":"a",'
    '"after":0,"veiled":[1],"recent":3,"wants":["records"],"dice":"jade"}\n{"type":"ping"}',
)
# The host's own, which no input can spell by chance.
HIDDEN = "zqxjkvbwpy"


class Script:
    """Stands for a Connection."""

    backlog = 0

    def __init__(self, lines):
        self.lines, self.sent = lines, []

    async def incoming(self):
        for line in self.lines:
            yield line

    def send(self, message):
        self.sent.append(message if isinstance(message, bytes) else encode(message))

    async def send_ahead(self, message):
        self.send(message)

    def release(self):
        pass

    def close(self, refusal=None, request_id=""):
        if refusal:
            self.send(error_message(refusal, request_id, final=True))


class NoOdds:
    async def answer(self, _):
        return None

    def close(self):
        pass


def send_to_a_table(data):
    """A guest says these lines. Each is answered, none meets a bug, and nothing hidden is told."""
    return asyncio.run(_played(data.split(b"\n")[:8]))


async def _played(lines):
    with Roster(None) as roster:
        table = Table(Sitting(0, Memory(logged=False, strict=True)), roster, lambda: GAMES_ONLY)
        table.odds = NoOdds()

        def hello(secret):
            fields = {"protocol": 1, "secret": secret, "token": "t" * 22, "name": "Mira"}
            return json.dumps({"type": "hello", "wants": ["records"], **fields})

        secrets = (f'/hide d{{"{HIDDEN}"}}', f"/hide {HIDDEN} = 5")
        entered = [json.dumps({"type": "enter", "line": line}) for line in secrets]
        await visit(table, Script([hello(roster.host_secret), *entered]))
        own = [lines.pop(0).replace(b"KEY", roster.secret.encode())] if b"KEY" in lines[0] else []
        guest = Script([*(own or [hello(roster.secret)]), *lines])
        await visit(table, guest)
        await table.close()
    told = list(map(json.loads, guest.sent))
    answers = [each for each in told if each["type"] in ("done", "error")]
    assert len(answers) == len(lines) or answers[-1]["final"]
    assert all(each.get("code") != "bug" for each in answers), answers
    assert HIDDEN.encode() not in b"".join(guest.sent) or HIDDEN.encode() in b"".join(lines)
    return answers
