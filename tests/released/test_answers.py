import json
import lzma
from pathlib import Path

import pytest

import dicehall
from tests.released.answers import answers, exact_odds

RELEASES = ("571d150", "8dc8daa")
PARTS = 4


def holds(released, now):
    """Whether `now` is `released` with nothing but keys added."""
    if isinstance(released, dict):
        return all(key in now and holds(value, now[key]) for key, value in released.items())
    if isinstance(released, list):
        return len(released) == len(now) and all(map(holds, released, now))
    return released == now and type(released) is type(now)


def advice(hints):
    return {hint.rpartition(" write ")[2] for hint in hints if " write " in hint}


def is_refused(text):
    try:
        return not dicehall.parse(text)
    except dicehall.DiceError:
        return True


def is_respelled(released, now):
    """Without a rule, `{a,b}kh1` prints as `max(a,b)`. In 8dc8daa, `4d6u` prevented it."""
    was, spelling = released["spellings"][0], now["spellings"][0]
    return "}k" in was and "}k" not in spelling and "breakdown" not in released


@pytest.mark.parametrize("part", range(PARTS))
@pytest.mark.parametrize("release", RELEASES)
def test_a_release_gave_the_same_answers(release, part):
    with lzma.open(Path(__file__).with_name(f"{release}.jsonl.xz"), "rt", encoding="utf-8") as file:
        lines = list(file)
    assert len(lines) == 3000
    for released in map(json.loads, lines[part::PARTS]):
        case = {key: released.pop(key) for key in ("text", "dialect", "sheet") if key in released}
        now = answers(seed=released.pop("seed"), **case)
        if "odds" in released:
            now["odds"] = exact_odds(**case)
        # Hints may be added, reworded or merged, but the latest release's advice still stands.
        hints = released.pop("hints")
        assert bool(now["hints"]) >= bool(hints), case
        assert ("hints" in now["json"]) >= bool(released["json"].pop("hints", ())), case
        if is_respelled(released, now):
            del released["spellings"]
            for term in released["json"]["terms"]:
                del term["notation"]
        # 8dc8daa left out the `1x` of a list of one roll, so it read back as another roll.
        if len(now["json"].get("rolls", ())) == 1:
            now["spellings"] = [each.replace("1x ", "") for each in now["spellings"]]
        if release == RELEASES[-1]:
            assert all(map(is_refused, advice(hints) - advice(now["hints"]))), case
        assert holds(released, now), (case, released, now)
