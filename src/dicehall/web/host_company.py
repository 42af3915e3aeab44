"""The host's own arena, which sits at its table without a socket."""

from collections.abc import Sequence

from dicehall.arena.result import summary
from dicehall.sitting.outcomes import Rolled, Saved
from dicehall.web.commands import add_commands
from dicehall.web.company import Company
from dicehall.web.links import Link
from dicehall.web.protocol import Players
from dicehall.web.server import Server


class HostCompany(Company):
    def __init__(self, server: Server) -> None:
        super().__init__()
        self._server, table, host = server, server.table, server.table.roster.host
        self.name, self.is_seeded = host.name, table.is_seeded
        self.seat = seat = table.sitting.join(server.rulebook, host.name)
        add_commands(seat, table, host)
        seat.listener = self.tell
        table.on_reveal = lambda rolled: self.tell(Saved([_revealed(rolled)]))
        table.has_arena = True
        table.soon(table.call_the_roll)

    @property
    def players(self) -> Players:
        return self._server.table.roll_call

    @property
    def link(self) -> Link:
        return self._server.link

    @property
    def host_link(self) -> Link:
        return self._server.host_link

    @property
    def advice(self) -> Sequence[str]:
        return self._server.advice


def _revealed(rolled: Rolled) -> str:
    return f"{rolled.player}'s roll {rolled.number} is revealed: {summary(rolled.roll)[:200]}."
