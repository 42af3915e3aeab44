"""How the result of `dnd_strike` reads: `23 to hit, 14 slashing`."""

from collections.abc import Iterable

from dicehall.dice.core.constructs import Fields, Function
from dicehall.dice.core.nodes import Node, walk

_FIELDS = {"to_hit": int, "critical": bool, "damage": int}


def is_strike(node: Node) -> bool:
    """A user's own rule with the same fields is left as fields, which scripts may depend on."""
    is_ours = bool(node.source and node.source.built_in)
    return is_ours and isinstance(node, Fields) and node.names == tuple(_FIELDS)


def calls_strike(functions: Iterable[Function]) -> bool:
    return any(is_strike(n) for f in functions if f.name == "dnd_strike" for n in walk(f.body))


def strike_phrases(result: object, by_label: Iterable[tuple[str, int]]) -> tuple[str, ...]:
    """None for any other result. Damage with no label is of the first kind that has one."""
    fields = result if isinstance(result, dict) else {}
    if {name: type(value) for name, value in fields.items()} != _FIELDS:
        return ()
    to_hit, critical, damage = (fields[name] for name in _FIELDS)
    parts = dict(by_label) or {"damage": 0}
    parts[next(iter(parts))] += damage - sum(parts.values())
    if min(parts.values()) < 0:
        parts = {"damage": damage}
    harm = " + ".join(f"{total} {label}" for label, total in parts.items())
    return (f"{to_hit} to hit", *["critical"] * critical, harm)
