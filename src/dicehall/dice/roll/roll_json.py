"""A Roll as one line of JSON, and back. Scripts depend on these keys, so they are only added to."""

from __future__ import annotations

import json
from typing import Any, NamedTuple, TypeVar

from dicehall.dice.core.nodes import Stake
from dicehall.dice.errors import DiceError
from dicehall.dice.roll.record import Account, Layout, RolledDie, Term
from dicehall.dice.text import printable

_T = TypeVar("_T")


class Saved(NamedTuple):
    """All of a Roll. `heading` is its expression, comment and hints."""

    heading: tuple[str, str, tuple[str, ...]]
    result: Any
    stake: Stake | None
    account: Account
    rolls: list[Saved]


def dumps(saved: Saved) -> str:
    return json.dumps(_object(saved))


def _object(saved: Saved) -> dict[str, object]:
    (expression, comment, hints), result, stake, account, rolls = saved
    fields: dict[str, object] = {
        "expression": expression,
        "terms": [_term(term) for term in account.terms],
        "modifier": account.modifier,
        "total": +result if isinstance(result, int) else None,
    }
    if stake is not None:
        margin = stake.margin(result)
        fields |= {
            "target": stake.target,
            "goal": stake.goal,
            "success": margin >= 0,
            "margin": margin,
        }
    fields |= _present(comment=comment, capped=any(term.capped for term in account.terms))
    fields |= {"rolls": list(map(_object, rolls))} if rolls else {"result": result}
    return fields | _present(
        hints=hints,
        by_label=dict(account.by_label),
        phrases=account.phrases,
        layout=account.layout,
        target_layout=account.target_layout,
    )


def _term(term: Term) -> dict[str, object]:
    return {
        "notation": term.notation,
        "sides": term.sides,
        "multiplier": term.multiplier,
        "subtotal": term.subtotal,
        "dice": [_die(die) for die in term.dice],
        **_present(faces=term.faces, label=term.label, capped=term.capped, wild=term.wild),
        **_present(name=term.name, wave=term.wave, order=term.order),
    }


def _die(die: RolledDie) -> dict[str, object]:
    fields: dict[str, object] = {
        "value": die.value,
        "kept": die.kept,
        "exploded": die.exploded,
        "crit": die.crit,
        "fumble": die.fumble,
    }
    usual = _usual(die.value, die.kept)
    return fields | {key: getattr(die, key) for key in usual if getattr(die, key) != usual[key]}


def _usual(value: int, kept: bool) -> dict[str, Any]:
    """What a die has under the keys that are left out."""
    return {
        "rerolled": (),
        "chain": (),
        "landed": (value,),
        "cause": None,
        "working": str(value),
        "score": None,
        "word": None,
        "counts": kept,
        "marked": False,
        "discarded": 0,
    }


def _present(**fields: object) -> dict[str, object]:
    return {key: value for key, value in fields.items() if value}


def loads(text: str | bytes) -> Saved:
    try:
        return _saved(json.loads(text))
    except KeyError as key:
        raise DiceError(f"this is not the JSON of a roll: it has no {key}") from None
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise DiceError(f"this is not the JSON of a roll: {error}") from None


def _saved(fields: dict[str, Any]) -> Saved:
    terms = tuple(map(_read_term, fields["terms"]))
    rolls = [_saved(roll) for roll in fields.get("rolls", ())]
    # The first release wrote only a total, and no layout.
    result = tuple(r.result for r in rolls) or _result(fields.get("result", fields["total"]))
    stake = None
    if "target" in fields:
        _of(int, result)
        stake = Stake("under" if fields["goal"] == "under" else "over", _of(int, fields["target"]))
    modifier = _of(int, fields["modifier"])
    layout = fields.get("layout", () if "result" in fields or rolls else _listing(terms, modifier))
    account = Account(
        terms,
        modifier,
        _layout(layout, terms),
        _layout(fields.get("target_layout", ()), terms),
        tuple((_text(k), _of(int, v)) for k, v in fields.get("by_label", {}).items()),
        tuple(map(_text, fields.get("phrases", ()))),
    )
    hints = tuple(map(_text, fields.get("hints", ())))
    heading = _of(str, fields["expression"]), _text(fields.get("comment", "")), hints
    return Saved(heading, result, stake, account, rolls)


def _listing(terms: tuple[Term, ...], modifier: int) -> list[str | int]:
    parts = [p for i, term in enumerate(terms) for p in (f"{'; ' * bool(i)}{term.notation} ", i)]
    return [*parts, f"; {modifier:+} -> " if modifier else " -> "] if parts else []


def _result(value: object) -> object:
    if isinstance(value, dict):
        return {_text(name): _result(inner) for name, inner in value.items()}
    return value if isinstance(value, int) else _text(value)


def _layout(parts: list[object], terms: tuple[Term, ...]) -> Layout:
    if any(isinstance(part, int) and not 0 <= part < len(terms) for part in parts):
        raise ValueError("its layout names a term that it lacks")
    return tuple(part if isinstance(part, int) else _text(part) for part in parts)


def _read_term(fields: dict[str, Any]) -> Term:
    faces: Any = fields.get("faces") and tuple(map(_result, fields["faces"]))
    wild = fields.get("wild", "")
    return Term(
        notation=_text(fields["notation"]),
        sides=_of(int, fields["sides"]),
        faces=faces,
        label=_text(fields.get("label", "")),
        multiplier=_of(int, fields["multiplier"]),
        subtotal=_of(int, fields["subtotal"]),
        dice=tuple(map(_read_die, fields["dice"])),
        capped=bool(fields.get("capped")),
        wild="success" if wild == "success" else "failure" if wild else "",
        name=_text(fields.get("name", "")),
        wave=_of(int, fields.get("wave", 0)),
        order=_of(int, fields.get("order", 0)),
    )


def _read_die(fields: dict[str, Any]) -> RolledDie:
    die = _usual(_of(int, fields["value"]), fields["kept"]) | fields
    if die["score"] not in (None, -1, 0, 1):
        raise ValueError("a die's score is 1, 0 or -1")
    return RolledDie(
        value=die["value"],
        cause=None if die["cause"] is None else _of(int, die["cause"]),
        working=_text(die["working"]),
        score=die["score"],
        discarded=_of(int, die["discarded"]),
        word=None if die["word"] is None else _text(die["word"]),
        **{key: _of(bool, die[key]) for key in _FLAGS},  # type: ignore[arg-type]
        **{key: tuple(_of(int, face) for face in die[key]) for key in _FACES},  # type: ignore[arg-type]
    )


_FLAGS = ("kept", "exploded", "crit", "fumble", "counts", "marked")
_FACES = ("rerolled", "chain", "landed")


def _of(kind: type[_T], value: object) -> _T:
    if not isinstance(value, kind):
        raise TypeError(f"it has a {type(value).__name__} in place of a {kind.__name__}")
    return value


def _text(value: object) -> str:
    return printable(_of(str, value))
