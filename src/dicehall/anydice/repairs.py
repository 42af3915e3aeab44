"""The usual mistakes in a line of a program, each with a rewriting that may cure it."""

import re
from collections.abc import Callable, Iterator
from difflib import get_close_matches
from fractions import Fraction
from typing import TypeAlias

from dicehall.anydice.builtins import LIBRARY
from dicehall.anydice.nodes import ARGUMENT
from dicehall.anydice.parser import CLOSERS, UnexpectedError

KEYWORDS = ("output", "named", "function", "result", "loop", "over", "if", "else", "set")

_Replacement: TypeAlias = str | Callable[[re.Match[str]], str]

_WORDS = "|".join([*KEYWORDS, *[word for words in LIBRARY for word in words if word.isalpha()]])
_OPERAND = r"(?:[\dA-Z_d]|\{[^{}]*\}|\([^()]*\))+"
_CALLS = "|".join(
    r"\s*".join(_OPERAND if word == ARGUMENT else word for word in words)
    for words in sorted(LIBRARY, key=len, reverse=True)
)
_DICE = r"\d*d\d+"
_LIST = r"-?\w+(?: *(?:,|\.\.) *[-+]?\w+)+"
_PASTED = str.maketrans(
    dict(zip("×÷−–—“”„（）｛｝［］：，＋＝", '*/---"""(){}[]:,+=', strict=True))
    | {"≤": "<=", "≥": ">=", "≠": "!=", "…": ".."}
)
_ENDS = {"h": "highest", "l": "lowest", "m": "middle"}


def _kept(match: re.Match[str]) -> str:
    dice, sides, rule, amount = int(match[1] or 1), match[2], match[3].lower(), int(match[4] or 1)
    end = _ENDS.get(rule[-1], "highest")
    if rule[0] == "d":
        end, amount = "highest" if end == "lowest" else "lowest", dice - amount
    return f"[{end} {amount} of {dice}d{sides}]"


def _fraction(match: re.Match[str]) -> str:
    top, bottom = Fraction(match[2]).as_integer_ratio()
    return f" * {top} / {bottom}" if match[1] == "*" else f" * {bottom} / {top}"


def _comment(match: re.Match[str]) -> str:
    return f"\\ {match[1].rstrip(' */')} \\"


# By reason, what to replace throughout a line, once a match is seen to touch the fault.
_REWRITINGS: dict[str, dict[str, _Replacement]] = {
    "legacy notation is not read": {r'legacy\s*"([^"]*)"': r"\1"},
    "only result and function take a colon": {
        r"(?i)\b(output|named|if|loop|else) *[:=]+ *": lambda match: f"{match[1].lower()} "
    },
    "only variables have capitals": {rf"(?i)(?<![a-z])({_WORDS})(?![a-z])": lambda m: m[0].lower()},
    "the d of dice is lowercase": {r"(?<![A-Za-z_])[DW](?=[\d{(])|(?<=\d)[wк](?=\d)": "d"},
    "one d makes dice": {r"(?<![a-z])dd+(?=[\d{(])": "d"},
    "a colon follows this word": {r"\b(function|result)\b *=? *(?![ :])": r"\1: "},
    "a function gives its value with result:": {r"\breturn\b *:? *": "result: "},
    "this is spelled else if": {r"\b(?:elif|elseif|elsif)\b": "else if"},
    "a : gives a variable its value": {r"^(\s*[A-Z_]+) *=+": r"\1:"},
    "a variable is in capitals": {r"^(\s*[A-Za-z_]+) *[:=]+": lambda m: f"{m[1].upper()}:"},
    "a function keeps dice": {
        r"(?i)(\d*)d(\d+) *(k[hl]?|d[hl]|[hlm])(\d*)(?![a-z])": _kept,
        r"(?i)(\d+)d(\d+) *(drop [lh]|keep [lh]|keep)[a-z]* *(\d*)": _kept,
        r"[12]?d20 *(?:with )?adv[a-z]*": "[highest 1 of 2d20]",
        r"[12]?d20 *(?:with )?dis[a-z]*": "[lowest 1 of 2d20]",
    },
    "a function explodes a die": {r"(\d*)d(\d+)!(?![=\d])": r"\1d[explode d\2]"},
    "a Fudge die lists its faces": {r"(?<![a-z])d[fF]\b": "d{-1..1}"},
    "a call goes in brackets": {
        rf"(?<![\[a-z])({_CALLS})\]?": r"[\1]",
        rf"\bmax\( *({_OPERAND}) *, *({_OPERAND}) *\)": r"[highest of \1 and \2]",
        rf"\bmin\( *({_OPERAND}) *, *({_OPERAND}) *\)": r"[lowest of \1 and \2]",
        rf"\b(highest|lowest|middle) +of +({_DICE})(?! *and)": r"[\1 1 of \2]",
    },
    "a sequence goes in braces": {
        rf"[(\[] *({_LIST}) *[)\]]": r"{\1}",
        rf"(?<=count |.over )({_LIST})": r"{\1}",
        rf"(?<=[A-Z_]:) *({_LIST}) *$": r" {\1}",
    },
    "a range has two dots": {r"(?<=\w) *(?:\.{3,}|\. \.) *": ".."},
    "there are only whole numbers": {r" *([*/]) *(\d{0,6}\.\d{1,6})": _fraction},
    "* multiplies": {r"(?<=[\d)\]]) *[xX] *(?=[\d(d])": " * "},
    "one = compares": {"==+": "="},
    "the = comes second": {"= ?([<>!])": r"\1="},
    "!= is not equal": {"<>|=/=": "!="},
    "& is and": {r"&&|\b(?:and|AND)\b": "&"},
    "| is or": {r"\|\||\b(?:or|OR)\b": "|"},
    "^ raises to a power": {r"\*\*": "^"},
    "a comment goes between backslashes": {r"(?://+|/\*+|^ *#+|^/(?=[A-Za-z ])) *(.*)": _comment},
    "a name goes in double quotes": {r"\bnamed *['‘\"]*([^'‘’\"]+)['’\"]* *$": r'named "\1"'},
    "named comes before a name": {r'(?<! ) *(?:\b(?:name|as|called) *)?("[^"]*") *$': r" named \1"},
    "nothing ends a line": {" *[;,.] *$": ""},
}


def repairs(before: str, rest: str, fault: UnexpectedError) -> Iterator[tuple[str, str]]:
    """The reason and the new line, likeliest first. The fault is at the start of `rest`."""
    line, found, wanted = before + rest, fault.token.text, fault.wanted
    if found != found.translate(_PASTED):
        yield f"{found} is not one of the language's signs", line.translate(_PASTED)
    # The name of an output is left as it is, unless the fault is there.
    code = re.sub(r'(?<=named) *"[^"]*" *$', "", line)
    for reason, rewritings in _REWRITINGS.items():
        for pattern, replacement in rewritings.items():
            spans = [match.span() for match in re.finditer(pattern, code)]
            if any(start <= len(before) and end >= len(before.rstrip()) for start, end in spans):
                yield reason, re.sub(pattern, replacement, code) + line[len(code) :]

    if wanted == "statement":
        yield from _starting(before, rest, fault)
    elif fault.opener and wanted in (*CLOSERS.values(), "comma"):
        bracket, closer = fault.opener.text, CLOSERS[fault.opener.text]
        if found in CLOSERS.values():
            yield f"a {closer} closes the {bracket}", before + closer + rest[1:]
        if wanted == "comma":
            yield (
                "commas part a sequence",
                before.rstrip() + re.sub(r"^|(?<=\d) +(?=\d)", ", ", rest),
            )
        if found == "(":
            yield "* multiplies", f"{before}*{rest}"
        unclosed = re.sub(r"( +named\b.*| *\{| *)$", closer + r"\1", line, count=1)
        yield f"a {bracket} is never closed", unclosed


def _starting(before: str, rest: str, fault: UnexpectedError) -> Iterator[tuple[str, str]]:
    """Where a statement should start."""
    found, keyword = fault.token.text, "result:" if fault.in_function else "output"
    word = re.split("[^A-Za-z]", rest)[0]
    for close in get_close_matches(word.lower(), KEYWORDS, 1, 0.7):
        yield f"{word} is not a word of the language", before + close + rest[len(word) :]
    if found in CLOSERS.values():
        yield f"this {found} closes nothing", before + rest[1:]
    elif not before.strip() or before.rstrip().endswith("{"):
        bare = re.sub(r"(?i)^(?:/?r(?:oll)?\b|print\b|=) *", "", rest)
        yield f"{keyword} comes before a value", f"{before}{keyword} {bare}"
    elif found in (",", ";") and before.lstrip().startswith("output"):
        yield (
            "each result needs its own output",
            before + re.sub(r". *(output *)?", " output ", rest, count=1),
        )
    elif found in ("(", "[") or (before.endswith((")", "]")) and not word):
        yield "* multiplies", f"{before}*{rest}"
    elif re.match(_DICE, rest) and before.endswith(" "):
        yield "+ adds dice", before + re.sub(rf"({_DICE}) +(?=\d)", r"\1 + ", f"+ {rest}")
