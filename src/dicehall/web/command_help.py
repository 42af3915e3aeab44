"""The table's own commands, for completion and help on either side of the socket."""

from dicehall.sitting.completion import BUILT_IN, Symbol

_FOR_ALL = [("/reveal NUMBER", "Show everyone a hidden roll; with no number, your latest")]
_FOR_HOST = [
    ("/remove PLAYER", "Take a player's seat away"),
    ("/release PLAYER", "Let a player take their seat from another device"),
    ("/newlink", "Replace the players' link; those who have a seat keep it"),
]


def table_commands(*, is_host: bool) -> list[Symbol]:
    return [
        Symbol(usage.split()[0], usage, about, ending=" " * (" " in usage), origin=BUILT_IN)
        for usage, about in _FOR_ALL + _FOR_HOST * is_host
    ]
