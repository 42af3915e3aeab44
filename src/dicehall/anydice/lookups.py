"""What to say of a variable or a function that does not exist."""

import re
from difflib import get_close_matches

from dicehall.anydice import nodes
from dicehall.anydice.errors import ProgramError
from dicehall.anydice.machine import Machine
from dicehall.anydice.nodes import ARGUMENT, Signature

_LONGEST_QUOTED = 60
_LETTERS = {"D": "the d of dice is lowercase", "F": "a Fudge die is d{-1..1}"}
_KEEPS = ("highest", "lowest", "middle")
_CAPITALS = re.compile(
    r"\b(?:[A-Z](?!d\b)[a-z]{2,}|Of|In|HIGHEST|LOWEST|MIDDLE|EXPLODE|OF|AND|IN)\b|(?<![A-Z_])D(?=\d)"
)


def unknown_variable(node: nodes.Variable, machine: Machine) -> ProgramError:
    name = node.name[:_LONGEST_QUOTED]
    known = [each for each, slot in machine.slots.items() if machine.variables[slot] is not None]
    cure = f"give it one first, as in {name}: 3"
    if close := get_close_matches(name, known, 1, 0.75):
        cure = f"did you mean {close[0]}?"
    elif name in _LETTERS:
        cure = _LETTERS[name]
    return ProgramError(f"{name} has no value; {cure}", node.at)


def unknown_function(node: nodes.Call, machine: Machine) -> ProgramError:
    words = " ".join(node.signature)[:_LONGEST_QUOTED]
    return ProgramError(f"there is no function [{words}]; {_cure(node, machine)}", node.at)


def _cure(node: nodes.Call, machine: Machine) -> str:
    signature = node.signature
    if signature in machine.declared:
        return "its definition must come before the call"
    lowered = _CAPITALS.sub(lambda match: match[0].lower(), node.text)
    if lowered != node.text and len(lowered) <= _LONGEST_QUOTED:
        return f"only variables have capitals, so write {lowered}"
    texts = tuple([text if len(text) <= _LONGEST_QUOTED else "…" for text in node.argument_texts])
    if signature == (ARGUMENT,):
        return f"square brackets call a function and round ones group, so write ({texts[0]})"
    if signature[1:] in (("of", ARGUMENT), (ARGUMENT,)) and signature[0] in _KEEPS:
        return f"say how many dice to keep, as in [{signature[0]} 1 of {texts[0]}]"
    if signature[:2] in (("highest", "of"), ("lowest", "of")) and 2 < len(texts) < 7:
        nested = texts[-1]
        for text in reversed(texts[:-1]):
            nested = f"[{signature[0]} of {text} and {nested}]"
        return f"it takes two at a time, so write {nested}"

    known = {" ".join(each): each for each in machine.functions}
    alike = [text for text, each in known.items() if each.count(ARGUMENT) == len(texts)]
    typed = " ".join(signature)[:_LONGEST_QUOTED]
    if close := get_close_matches(typed, alike, 1, 0.7):
        return f"did you mean [{_written(known[close[0]], texts)}]?"
    if close := get_close_matches(typed, known, 1):
        return f"the nearest is [{machine.functions[known[close[0]]].written}]"
    return "define it first, with function:"


def _written(signature: Signature, texts: tuple[str, ...]) -> str:
    remaining = iter(texts)
    return " ".join([next(remaining) if word == ARGUMENT else word for word in signature])
