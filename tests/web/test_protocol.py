"""Clients were written against each released protocol, so its fields stay, with their types.

`python -m tests.web.test_protocol` records the current one, for a release.
"""

import json
import re
from dataclasses import MISSING, fields, is_dataclass
from pathlib import Path
from typing import get_args, get_type_hints, is_typeddict

from dicehall.web import protocol

RELEASED = Path(__file__).with_name("released") / f"protocol-{protocol.PROTOCOL}.json"


def described():
    kinds = [kind for kind in vars(protocol).values() if isinstance(kind, type)]
    messages = {
        kind.__name__: {name: spelled(hint) for name, hint in get_type_hints(kind).items()}
        for kind in kinds
        if is_dataclass(kind) or is_typeddict(kind)
    }
    needed = {
        kind.__name__: [field.name for field in fields(kind) if field.default is MISSING]
        for kind in filter(is_dataclass, kinds)
    }
    return {"messages": messages, "needed": needed, "codes": list(get_args(protocol.Code))}


def spelled(hint):
    """As every version of Python spells it."""
    text = hint.__name__ if type(hint) is type else str(hint)
    text = re.sub(r"<class '(.*?)'>", r"\1", re.sub(r"[\w.]+\.(?=\w)", "", text))
    return re.sub(r"Optional\[(.*)\]", r"\1 | None", text)


def test_the_released_protocol_still_holds():
    released, now = json.loads(RELEASED.read_text("utf-8")), described()
    for name, message in released["messages"].items():
        assert message.items() <= now["messages"][name].items(), name
    for name, needed in released["needed"].items():
        assert set(now["needed"][name]) <= set(needed), name
    assert set(released["codes"]) <= set(now["codes"])


if __name__ == "__main__":
    RELEASED.write_text(json.dumps(described(), indent=1) + "\n", "utf-8")
