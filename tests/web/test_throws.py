import json
from collections import Counter
from random import Random

import numpy as np
import pytest

from dicehall.arena.pieces import among, pieces_of
from dicehall.arena.solids import SIDES, solid
from dicehall.arena.throw import throw
from dicehall.dice import evaluate, parse_text
from dicehall.web import scenery
from dicehall.web.throws import TRAY, pack, unpack


def thrown(text, seed=1, **options):
    return throw(
        pieces_of(evaluate(parse_text(text), Random(seed))),
        TRAY,
        np.random.default_rng(seed),
        **options,
    )


def assert_sent_whole(original):
    copy = unpack(json.loads(json.dumps(pack(original))))
    assert list(copy.pieces) == list(original.pieces)
    assert (copy.tray, copy.duration, copy.poured) == (TRAY, original.duration, original.poured)
    for time in np.linspace(0, original.duration, 40):
        seen = original.entrances <= time
        for ours, theirs in zip(copy.poses_at(time), original.poses_at(time), strict=True):
            assert np.allclose(ours[seen], theirs[seen], atol=2e-3)
    for ours, theirs in zip(copy.motion.contacts, original.motion.contacts, strict=True):
        assert ours.surface is theirs.surface
        assert (ours.time, ours.impulse) == pytest.approx((theirs.time, theirs.impulse), abs=0.01)


@pytest.mark.parametrize(
    "text", ["d4+d6+d8+d10+d12+d20+d100", "6d4!kh2", "dnd_attack(20, 5, 2d6, 4)", "4dF+d1000", "7"]
)
@pytest.mark.parametrize("poured", [False, True])
def test_a_throw_that_is_sent_is_the_same_throw(text, poured):
    assert_sent_whole(thrown(text, poured=poured))


def test_dice_that_stay_put_are_sent_too():
    first = thrown("3d6")
    pieces, lying = among(first.pieces, first.pieces, {(0, 1)}, {(0, 0): (0, 0), (0, 2): (0, 2)})
    assert_sent_whole(throw(pieces, TRAY, np.random.default_rng(2), around=(first, lying)))


@pytest.mark.parametrize("text", ["10d6", "10d20", "2d20+4d8+d100+2d4", "10d1000"])
def test_ten_dice_take_under_40_kb(text):
    assert max(len(json.dumps(pack(thrown(text, seed)))) for seed in range(3)) < 40_000


def test_everyday_dice_need_no_art_of_their_own():
    assert pack(thrown("d4+d6+d7+d8+d10+d12+d20+d100+dF"))["art"] == []
    assert len(pack(thrown('d{"sun", "rain", "sun"}'))["art"]) == 2


@pytest.mark.parametrize("sides", SIDES)
def test_a_mesh_is_closed_and_lies_on_the_rounded_die(sides):
    shape = json.loads(scenery.asset("scenery.json")[0])["solids"][str(sides)]
    patch, frames = np.reshape(shape["patch"], (-1, 2, 3)), np.reshape(shape["frames"], (-1, 3, 3))
    points, normals = ((patch[:, part] @ frames).reshape(-1, 3) for part in (0, 1))
    support = (normals @ solid(sides).core.T).max(1) + solid(sides).bevel
    assert np.allclose((points * normals).sum(1), support, atol=1e-3)
    welded = (np.abs(points[:, None] - points).max(2) < 2e-4).argmax(1).reshape(sides, -1)
    triangles = welded[:, shape["triangles"]].reshape(-1, 3).tolist()
    edges = Counter((t[k], t[k - 1]) for t in triangles if len(set(t)) == 3 for k in range(3))
    assert all(count == edges[b, a] == 1 for (a, b), count in edges.items())


@pytest.mark.parametrize("name", ["", "../scenery.py", "green-99999.webp"])
def test_there_is_no_other_scenery(name):
    assert scenery.asset(name) is None
