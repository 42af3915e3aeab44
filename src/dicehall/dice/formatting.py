"""Words and results, written out."""

Labels = tuple[tuple[str, int], ...] | dict[str, int]
STRIKE_FIELDS = ("to_hit", "critical", "damage")


def quoted(words: str) -> str:
    """Words as a rule spells them."""
    return '"' + words.replace("{", "{{").replace("}", "}}").replace('"', '""') + '"'


def is_strike(result: object) -> bool:
    """Whether it has the fields of `dnd_strike`, or of a user's copy of that."""
    if not isinstance(result, dict) or tuple(result) != STRIKE_FIELDS:
        return False
    return tuple(map(type, result.values())) == (int, bool, int)


def strike_phrases(strike: dict[str, int], by_label: Labels) -> list[str]:
    """`23 to hit` and `14 slashing`. Damage with no label is of the first kind that has one."""
    parts = dict(by_label) or {"damage": 0}
    first = next(iter(parts))
    parts[first] += strike["damage"] - sum(parts.values())
    if min(parts.values()) < 0:
        parts = {"damage": strike["damage"]}
    damage = " + ".join(f"{total} {label}" for label, total in parts.items())
    return [f"{strike['to_hit']} to hit", *["critical"] * strike["critical"], damage]


def result_text(result: object, nested: bool = False, by_label: Labels = ()) -> str:
    """A number, yes or no, words, or `hits: 3, glitch: no`."""
    if isinstance(result, dict):
        fields = [f"{name}: {result_text(value, True)}" for name, value in result.items()]
        text = ", ".join(strike_phrases(result, by_label) if is_strike(result) else fields)
        return f"({text})" if nested else text
    if isinstance(result, tuple):
        return "\n".join(map(result_text, result))
    return ("yes" if result else "no") if isinstance(result, bool) else str(result)
