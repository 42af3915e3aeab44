"""Why a program was not understood, and the line as it was likely meant.

A rewritten line is offered only if the parser accepts it.
"""

import re
from collections import deque

from dicehall.anydice.errors import ProgramError
from dicehall.anydice.parser import CLOSERS, UnexpectedError, parse
from dicehall.anydice.repairs import KEYWORDS, repairs
from dicehall.anydice.tokens import END, NAME, STRAY, STRING, WORD

# Each try reads the program again up to the line.
_MOST_TRIES, _LONGEST_LINE, _LONGEST_TRIED = 25, 200, 30_000
_EXPECTED = {
    "value": "a number, dice, a variable or a [function call] should come here",
    "comma": "a sequence needs a comma or a } here, as in {1, 2, 5..8}",
    "type": "a parameter's type is n for a number, s for a sequence or d for dice",
    "function body": "a function's name is lowercase words and PARAMETERS, and then comes a {",
    "end of block": "result: ends its block, so a } should come here",
    "over": "a loop starts like loop N over {1..6} {",
    "to": 'a setting is written like set "explode depth" to 4',
    NAME: "a loop's variable is in capitals, as in loop N over {1..6} {",
    STRING: 'words in double quotes should come here, as in named "attack"',
    ":": "a : should come here",
    "{": "a { should come here, to start the block",
}


def explained(fault: UnexpectedError, text: str) -> ProgramError:
    message, at = _diagnosis(fault, text)
    start = text.rfind("\n", 0, at) + 1
    head, line = text[:start], text[start:].partition("\n")[0]
    is_short = len(line) <= _LONGEST_LINE and start <= _LONGEST_TRIED
    if is_short and (repair := _repair(head, line)):
        message = f"{repair[0]}; write {repair[1].strip()}"
    return ProgramError(message, at)


def _repair(head: str, line: str) -> tuple[str, str] | None:
    """The first reason and the new line. A repair that loses no ground may be followed by more."""
    fault, tried = _fault_in(head, line), {line}
    waiting = deque([("", line, fault)] if fault and fault.token.at >= len(head) else [])
    while waiting and len(tried) < _MOST_TRIES:
        first_reason, line, fault = waiting.popleft()
        column = fault.token.at - len(head)
        for reason, repaired in repairs(line[:column], line[column:], fault):
            if repaired in tried:
                continue
            tried.add(repaired)
            if (later := _fault_in(head, repaired)) is None:
                return first_reason or reason, repaired
            unread = len(head + repaired) - later.token.at
            if unread <= min(len(line) - column, len(repaired)):
                waiting.append((first_reason or reason, repaired, later))
    return None


def _fault_in(head: str, line: str) -> UnexpectedError | None:
    """A block may start or go on below the line."""
    try:
        parse(head + line)
    except UnexpectedError as fault:
        is_open_block = fault.token.kind == END and fault.wanted in ("}", "{", "function body")
        return None if is_open_block else fault
    return None


def _diagnosis(fault: UnexpectedError, text: str) -> tuple[str, int]:
    (kind, found, at), previous, wanted = fault.token, fault.previous, fault.wanted
    is_new_line = kind == END or "\n" in text[previous.end : at]
    if found == "\\":
        return "this comment is never closed; end it with a \\", at
    if found == '"':
        return 'these words are never closed; end them with a "', at
    if fault.opener and wanted in (*CLOSERS.values(), "comma"):
        bracket = fault.opener.text
        is_past_line = "\n" in text[fault.opener.at : at] and wanted != "comma"
        if is_new_line or is_past_line or found in ("named", "output") or kind == STRING:
            return f"this {bracket} is never closed; add a {CLOSERS[bracket]}", fault.opener.at
    if wanted == "value" and (kind == END or found in KEYWORDS) and previous.text:
        example = ", as in output 3d6" * (previous.text == "output")
        return f"a value should follow {previous.text}{example}", previous.end
    if found == "legacy":
        return "legacy notation is not read; write 4d6h3 as [highest 3 of 4d6]", at
    if found == "%":
        return "there is no % operator; the remainder of A by B is A - A / B * B", at
    if found == "." and text[at + 1 : at + 2].isdigit():
        return "there are only whole numbers; write a fraction, as in X * 3 / 2", at
    if kind == STRAY:
        return f"{found} means nothing here; a comment goes between \\ and \\", at
    if wanted == "statement":
        return _not_a_statement(fault, is_new_line, text), at
    if wanted == "value" and kind == WORD:
        return f"{found} is not a value; a variable is in CAPITALS, and a call in [brackets]", at
    if wanted in CLOSERS.values():
        return f"an operator or a {wanted} should come here", at
    return _EXPECTED[wanted], previous.end if is_new_line else at


def _not_a_statement(fault: UnexpectedError, is_new_line: bool, text: str) -> str:
    kind, found, at = fault.token
    if found in ("output", "function", "set"):
        return (
            f"{found} cannot stand within a function; is a }} missing above, or is result: meant?"
        )
    if found == "result":
        return "result: belongs within a function; elsewhere write output"
    if found == "else":
        return "else must follow the } of an if"
    for opener, closer in CLOSERS.items():
        if found == closer:
            return f"this {closer} has no {opener} to close"
    if kind == NAME and re.match(r"[A-Za-z_]+\d*\s*[:=]", text[at : at + 100]):
        return "a variable's name has only capitals and _, and a : gives it a value, as in HP: 10"
    if fault.previous.text not in ("", "{", "}") and not is_new_line:
        return (
            f"{found[:20]} cannot follow a value; add an operator, or put words between \\ and \\"
        )
    starts = "result:" if fault.in_function else "output, function:, set"
    return f"a line starts with {starts}, if, loop or NAME:, and words go between \\ and \\"
