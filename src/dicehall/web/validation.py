"""From a client's text to a request whose every field is of its declared type."""

import json
import math
from dataclasses import MISSING, fields
from types import UnionType
from typing import Any, get_args, get_origin

from dicehall.web.protocol import LONGEST_ID, PROTOCOL, REQUESTS, Refusal, Request


def read_object(text: str | bytes) -> dict[str, Any]:
    try:
        data = json.loads(text)
    except (ValueError, RecursionError):
        raise Refusal("malformed", "this message is not JSON") from None
    if not isinstance(data, dict):
        raise Refusal("malformed", "a message is a JSON object with a type")
    return data


def id_in(data: dict[str, Any]) -> str:
    """What to answer a message by, even if the rest of it is at fault."""
    given = data.get("id")
    return given if isinstance(given, str) and len(given) <= LONGEST_ID else ""


def read_request(data: dict[str, Any], requests: dict[str, type[Request]] = REQUESTS) -> Request:
    """Raises Refusal unless every field is of its declared type."""
    name = data.get("type")
    if not isinstance(name, str) or name not in requests:
        raise Refusal("malformed", f"a message's type is one of {', '.join(requests)}")
    # Before the rest, which another version may have changed.
    if name == "hello" and type(theirs := data.get("protocol")) is int and theirs != PROTOCOL:
        older = "the host" if theirs > PROTOCOL else "this client (reload, if it is a page)"
        raise Refusal(
            "version",
            f"this table speaks protocol {PROTOCOL}, not protocol {str(theirs)[:9]}: "
            f"upgrade dicehall on {older}",
        )
    if data.get("id", "") != id_in(data):
        raise Refusal("malformed", f"an id is text of up to {LONGEST_ID} characters")
    values = {}
    for field in fields(requests[name]):
        try:
            if field.name in data or field.default is MISSING:
                values[field.name] = _checked(data[field.name], field.type)
        except KeyError:
            raise Refusal("malformed", f"{name} needs a field called {field.name}") from None
        except (TypeError, ValueError):
            raise Refusal("malformed", f"the {field.name} of {name} is not valid") from None
    return requests[name](**values)


def _checked(value: Any, kind: Any) -> Any:
    parts = get_args(kind)
    if get_origin(kind) is UnionType:
        return None if value is None else _checked(value, parts[0])
    if get_origin(kind) is tuple and isinstance(value, list):
        kinds = parts[:1] * len(value) if parts[-1] is ... else parts
        return tuple(_checked(*each) for each in zip(value, kinds, strict=True))
    if kind is str and isinstance(value, str):
        value.encode()  # JSON can spell half of a surrogate pair, which nothing else can store.
        return value
    is_number = type(value) is int or (type(value) is kind is float and math.isfinite(value))
    if kind in (int, float) and is_number and abs(value) < 2**53:
        return kind(value)
    raise TypeError
