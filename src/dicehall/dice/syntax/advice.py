"""Why the text at the cursor was not understood, and the spelling that works if there is one."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from math import gcd

from dicehall.dice.errors import DiceError
from dicehall.dice.syntax.methods import CONSTRUCTORS, NAMED_DICE
from dicehall.dice.syntax.scanner import Scanner

_MODIFIER = r"(?:k[hl]?|[dp][hl]|r[or]?|mi|ma|min|max|cs|e)(?:[\d<>=]|$| )|!"
_X_IS_NO_TIMES = "* multiplies, and x does not"
_CLOSERS = {")": "(", "}": "{", "]": "["}


class RepairableError(DiceError):
    """A refusal that offers a spelling. `fault` is the message that offers none."""

    fault = ""


def with_repair(error: DiceError, is_valid: Callable[[str], bool]) -> DiceError:
    """`is_valid` tries a spelling, so that only one that works is ever offered."""
    text, at = Scanner(error.text).cased, error.position
    for fault, spelling in _rule_repairs(text[:at], text[at:]):
        if is_valid(spelling):
            return DiceError(f"{fault}; write {spelling.strip()}", at, error.text)
    for fault, spelling in _repairs(text[:at], text[at:]):
        if is_valid(spelling):
            repairable = RepairableError(f"{fault}; write {spelling.strip()}", at, error.text)
            repairable.fault = error.message
            return repairable
    return error


def looks_like_a_rule(words: str) -> bool:
    """Whether words after a roll were more likely meant to change it than to describe it."""
    pattern = r"\W*\d|[!<>=]|[a-z]{1,3}[<>=]*\d|(?:adv|dis|k[hl])\b"
    return bool(re.match(pattern, words, re.IGNORECASE | re.ASCII))


def _rule_repairs(before: str, rest: str) -> Iterator[tuple[str, str]]:
    name = re.search(r"(?<![\w.])([^\W\d]\w*) *$", before)
    is_enclosed = before.count("(") > before.count(")")
    if rest.startswith("=") and is_enclosed:
        yield "== compares", f"{before}={rest}"
    if rest.startswith("=") and name and not before[: name.start()].strip():
        yield "let names a value", f"let {before}{rest}" + f"; {name[1]}" * (";" not in rest)
    if rest.startswith(":") and name and is_enclosed:
        named = re.sub(r"(?<=\w): *", "=", before[name.start() :] + rest)
        yield "= names an argument", before[: name.start()] + named
    if rest.startswith(("&&", "||")):
        words = rest.replace("&&", " and ").replace("||", " or ")
        yield "and and or are spelled out", " ".join((before + words).split())
    if name and (keep := re.match(r"k([hl]?)(\d*)", rest, re.IGNORECASE)):
        function = "lowest" if keep[1].lower() == "l" else "highest"
        call = f"{function}({name[1]}, {keep[2] or 1})"
        yield (
            "a function keeps a named pool's dice",
            before[: name.start()] + call + rest[keep.end() :],
        )
    if re.search(r"(?:^|;) *(?:let|def) [^;]*$", before, re.IGNORECASE) and not is_enclosed:
        yield "a ; ends a name's value", f"{before.rstrip()}; {rest}"


def _repairs(before: str, rest: str) -> list[tuple[str, str]]:
    repairs = []

    def at_start(pattern: str) -> re.Match[str] | None:
        return re.match(pattern, rest, re.IGNORECASE | re.ASCII)

    if decimals := at_start(r"\.(\d{1,6})"):
        repairs.append(("only whole numbers roll", _as_fraction(before, decimals, rest)))
    if at_start(r"x *[\d(]"):
        repairs.append((_X_IS_NO_TIMES, f"{before}*{rest[1:]}"))
    elif at_start(r"x(?![a-z])"):
        repairs.append(("x is not a modifier, and ! explodes", f"{before}!{rest[1:]}"))
    if at_start(r"cf[\d<>=]"):
        repairs.append(("f counts failures", before + rest[1:]))
    if target := at_start(r"t *(\d+)(?: *f *(\d+))?"):
        # As Dice Maiden writes a count.
        count = f"cs>={target[1]}{f'f<={target[2]}' if target[2] else ''}"
        repairs.append(("cs counts successes", before.rstrip() + count + rest[target.end() :]))
    if word := at_start(r"(?:(?:with|at) +)?(adv|dis|crit)[a-z]*"):
        short, after = word[1].lower(), rest[word.end() :]
        repairs.append((f"that is spelled {short}", f"{before.rstrip()} {short}{after}"))
    if word := re.search(r"\b(adv|dis|crit)\b *", before + rest[:5], re.IGNORECASE):
        text = before + rest
        roll, sign, comment = (text[: word.start()] + text[word.end() :]).partition(" #")
        moved = f"{roll.rstrip()} {word[1]}{sign}{comment}"
        repairs.append((f"{word[1]} goes after the whole roll", moved))
    if at_start(_MODIFIER) and before.endswith(" "):
        repairs.append(("a modifier must touch its dice", before.rstrip() + rest))
    if gap := at_start(r"d +(?=[\d%])"):
        repairs.append(("a dice term has no spaces", f"{before.rstrip()}d{rest[gap.end() :]}"))
    elif at_start(r"d(?![a-z(])"):
        repairs.append(("a die needs its number of sides", f"{before}d6{rest[1:]}"))
    if word := at_start(r"(?:dc|ac|versus|against|==?)(?![a-z]) *"):
        repairs.append(("a stake is met or beaten", f"{before.rstrip()} vs {rest[word.end() :]}"))
    if before[-1:].strip() and at_start(r"[(\d]"):
        repairs.append(("multiplying needs a *", f"{before}*{rest}"))
    for name in (*CONSTRUCTORS, *NAMED_DICE):
        if at_start(name + r"\b") and not rest.startswith(name):
            repairs.append(
                ("the library's names keep their case", before + name + rest[len(name) :])
            )
    are_words = rest[:1].isalpha() and not at_start(r"d\(") and not looks_like_a_rule(rest)
    if before.endswith(" ") and are_words:
        repairs.append((f"{_unknown(rest)}, and words go in a comment", f"{before}# {rest}"))
    return repairs


def _as_fraction(before: str, decimals: re.Match[str], rest: str) -> str:
    head = before.rstrip("0123456789")
    denominator = 10 ** len(decimals[1])
    numerator = int(before[len(head) :] + decimals[1])
    common = gcd(numerator, denominator)
    top, bottom = numerator // common, denominator // common
    tail = rest[decimals.end() :]
    if bottom == 1:
        return f"{head}{top}{tail}"
    if head.rstrip().endswith("*"):
        return f"{head}{top}/{bottom}{tail}"
    if head.rstrip().endswith("/"):
        return f"{head.rstrip()[:-1]}*{bottom}/{top}{tail}"
    if not head.strip() and tail.lstrip().startswith("*"):
        return f"({tail.lstrip()[1:].strip()})*{top}/{bottom}"
    return ""


def _unknown(rest: str) -> str:
    word = re.match(r"[^\W\d]{1,20}|.", rest, re.DOTALL)
    return f"'{word[0] if word else ''}' is not understood"


def reason(before: str, rest: str) -> str:
    if not rest.strip():
        if not before.strip():
            return "there is nothing to roll; try 3d6"
        return "the expression ends where a number or dice should follow"
    if rest[0] in _CLOSERS and before.count(_CLOSERS[rest[0]]) <= before.count(rest[0]):
        return f"this {rest[0]} has no {_CLOSERS[rest[0]]} to close"
    if rest[0] in "+-*/,)}<>≥≤#":
        return f"a number or dice should come before this {rest[0]}"
    if re.match(r"\.\d", rest):
        return "only whole numbers roll"
    return _X_IS_NO_TIMES if re.match(r"[xX] *[\d(]", rest) else _unknown(rest)
