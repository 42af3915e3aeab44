"""A Roll as one line of JSON. Scripts depend on these keys, so they are only ever added to."""

import json

from dicehall.dice import Roll, RolledDie, Term


def roll_json(roll: Roll) -> str:
    fields: dict[str, object] = {
        "expression": roll.expression,
        "terms": [_term(term) for term in roll.terms],
        "modifier": roll.modifier,
        "total": roll.total,
    }
    if roll.target is not None:
        fields |= {
            "target": roll.target,
            "goal": roll.goal,
            "success": roll.success,
            "margin": roll.margin,
        }
    return json.dumps(fields | _present(comment=roll.comment, capped=roll.capped))


def _term(term: Term) -> dict[str, object]:
    return {
        "notation": term.notation,
        "sides": term.sides,
        "multiplier": term.multiplier,
        "subtotal": term.subtotal,
        "dice": [_die(die) for die in term.dice],
        **_present(faces=term.faces, label=term.label, capped=term.capped, wild=term.wild),
    }


def _die(die: RolledDie) -> dict[str, object]:
    return {
        "value": die.value,
        "kept": die.kept,
        "exploded": die.exploded,
        "crit": die.crit,
        "fumble": die.fumble,
        **_present(rerolled=die.rerolled, chain=die.chain),
    }


def _present(**fields: object) -> dict[str, object]:
    return {key: value for key, value in fields.items() if value}
