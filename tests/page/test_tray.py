"""What the tray draws, and when."""

import io
import json
import re
import time

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from dicehall.arena import scene
from dicehall.arena.knocks import render, throw_contacts
from dicehall.arena.picture import faces
from dicehall.arena.picture.painter import Painter
from dicehall.arena.picture.sprites import image_of
from dicehall.arena.stage import Camera
from dicehall.arena.styles import Style
from dicehall.web.throws import TRAY, unpack
from tests.page.browsers import PATIENCE, WIDE
from tests.web.hosts import hosted

TILE = 192
NO_WEBGL = """{
  const { getContext } = HTMLCanvasElement.prototype;
  HTMLCanvasElement.prototype.getContext = function (kind, options) {
    return kind === "2d" ? getContext.call(this, kind, options) : null;
  };
}"""


@pytest.fixture
def table():
    with hosted(seed=25) as server:
        yield server


def picture_of(visitor):
    visitor.page.wait_for_function("() => document.getElementById('table').complete")
    shot = Image.open(io.BytesIO(visitor.page.screenshot())).convert("RGB")
    x, y, width, height = visitor["#marks"].bounding_box().values()
    return shot.resize((1000, 730), Image.Resampling.BICUBIC, (x, y, x + width, y + height))


def last_throw(visitor):
    return unpack(visitor.messages("throw")[-1]["throw"])


def seen_on(picture, thrown, index, face):
    """The picture's brightness over one face of a die at rest, as that face's square tile."""
    solid = thrown.pieces[index].solid
    position, rotation = (each[index] for each in thrown.poses_at(thrown.duration))
    axis = ((np.arange(TILE) + 0.5) * 2 / TILE - 1) * solid.face_reach
    flat = np.stack(np.meshgrid(axis, -axis), -1).reshape(-1, 2)
    points = (solid.centres[face] + flat @ solid.frames[face, :2]) @ rotation.T
    x, y = Camera(TRAY, picture.size).project(position + thrown.die_size * points).astype(int).T
    return np.asarray(picture.convert("L"), float)[y, x]


def likeliest(seen, candidates):
    """The place of the ink that best explains the brightness, where any of them has ink."""
    inked = candidates.max(0) > 0
    fits = [abs(np.corrcoef(seen[inked], ink[inked])[0, 1]) for ink in candidates]
    assert max(fits) > 0.6, "no numeral is to be seen"
    return int(np.argmax(fits))


def read_top(picture, thrown, index):
    """From the pixels on the face that is highest, whatever the throw says that it reads."""
    piece, rotation = thrown.pieces[index], thrown.poses_at(thrown.duration)[1][index]
    solid = piece.solid
    top, _ = solid.uppermost(rotation)

    def inks(labels):
        return faces.inks(solid, labels, piece.pips, TILE).reshape(-1, TILE**2)

    if solid.sides != 4:
        place = likeliest(seen_on(picture, thrown, index, top), inks(piece.labels))
        return int(piece.labels[place % solid.sides])
    face = int((solid.normals @ rotation.T @ [0, -0.3, 1]).argmax())
    corners = np.array([inks((label,) * 4)[4 + 4 * top + face] for label in "1234"])
    return 1 + likeliest(seen_on(picture, thrown, index, face), corners)


def breakdown(row):
    return [int(value) for value in re.findall(r"\((\d+)\)", row.locator(".working").inner_text())]


@pytest.mark.parametrize("webgl", [True, False], ids=["webgl", "flat"])
def test_the_face_on_top_is_the_rolled_one(table, device, webgl):
    mira = device(WIDE, motion=not webgl)
    if not webgl:
        mira.context.add_init_script(NO_WEBGL)
    mira.open(table.link, "Mira")
    for _ in range(4 if webgl else 2):
        *rolled, four = breakdown(mira.roll("d6 + d8 + d10 + d12 + d20 + d100 + d4"))
        picture, thrown = picture_of(mira), last_throw(mira)
        *tops, tens, units = (read_top(picture, thrown, index) for index in range(7))
        assert [*tops, tens + units or 100] == rolled
        expect(mira[".mark .value"]).to_have_text([str(four)])
    assert bool(mira.watched("frames")) == webgl


def test_a_d4_lands_with_the_rolled_numeral_at_its_tip(table, device):
    """Its numerals give way to print once it rests, so the clock is stopped just before."""
    mira = device(WIDE, motion=True)
    clock = mira.page.clock
    clock.install(time=0)
    mira.open(table.link, "Mira")
    clock.pause_at(3600)
    for count in range(4):
        mira.begin_throw("d4[white]")
        thrown = last_throw(mira)
        clock.fast_forward(round(1000 * thrown.duration) - 40)
        picture = picture_of(mira)
        expect(mira.rows).to_have_count(count)
        clock.fast_forward(2000)
        expect(mira.rows).to_have_count(count + 1)
        assert [read_top(picture, thrown, 0)] == breakdown(mira.rows.first)


def test_the_page_has_the_arenas_look_in_the_hosts_style(device):
    style = Style("steel", "wine")
    with hosted(seed=3, style=style) as table:
        host = device(WIDE).open(table.host_link)
        host.roll("2d20kh1 + 2d6[blue] + d8 + d10[pink] + d12")
        picture, thrown = picture_of(host), last_throw(host)
    painter = Painter(TRAY, picture.size, style=style, oversample=2, least_numeral=1)
    arena = painter.paint(scene.thrown(thrown, scene.curtain(thrown)))
    page, arena, bare = (
        np.asarray(each.reduce(4), float) for each in (picture, arena, image_of(painter.table))
    )
    covered = np.abs(arena - bare).max(2) > 8
    assert np.abs(page - bare)[~covered].mean() < 4
    assert np.abs(page - arena)[covered].mean() < 8 < np.abs(bare - arena)[covered].mean() / 4


def test_nothing_is_told_before_the_last_wave_lands_and_then_the_page_rests(table, device):
    mira = device(motion=True).open(table.link, "Mira")
    mira.enter("hp = 99")
    mira.roll("hp -= if d20 > 0 then 2d6 else 0")
    expect(mira[".counter"]).not_to_have_text("mira.hp 99")
    thrown, frames = last_throw(mira), mira.watched("frames")
    moving = [frame for frame in frames if frame["dice"]]
    assert len(moving[0]["dice"]) == 1
    told = [result for result in mira.watched("results") if result["time"] > moving[0]["time"]]
    assert len(told) == 3, "the roll, the notice and the counter"
    for result in told:
        drawn = sorted(frames[result["frames"] - 1]["dice"])
        assert np.allclose(drawn, sorted(thrown.poses_at(thrown.duration)[0].tolist()), atol=1e-3)

    # Neither of these would ever hold of a page that went on drawing.
    mira.page.wait_for_function(
        "() => performance.timeOrigin + performance.now() > watched.frames.at(-1).time + 1500"
    )
    mira.page.wait_for_function("() => !document.getAnimations().length")


def test_rolls_that_come_together_are_all_shown_and_the_tray_catches_up(table, device):
    mira = device(motion=True)
    clock = mira.page.clock
    clock.install(time=0)
    mira.open(f"{table.link}&tv")
    expect(mira["#status"]).to_be_empty()
    bob = device().open(table.link, "Bob")
    clock.pause_at(3600)
    expect(mira["#status"]).to_be_empty()
    for number in range(8):
        bob.roll(f"d6! + {number}")
        bob.page.wait_for_timeout(200)
    expect(mira["#pending"]).to_contain_text("+7 more")
    expect(mira.rows).to_have_count(0)
    for _ in range(45):
        clock.fast_forward(100)
    assert mira.rows.locator(".typed").all_text_contents() == [
        f"d6! + {number}" for number in reversed(range(8))
    ]
    expect(mira["#caption"]).to_contain_text("d6! + 7")
    expect(mira["#dock"]).to_be_hidden()


def test_knocks_sound_as_the_arenas_do_until_they_are_muted(table, device):
    mira = device(motion=True)
    mira.context.add_init_script(
        """globalThis.clips = [];
        AudioBufferSourceNode.prototype.start = function () { clips.push(this.buffer); };
        AudioBufferSourceNode.prototype.stop = () => {};"""
    )
    clock = mira.page.clock
    clock.install(time=0)
    with mira.page.expect_response("**/knocks.bin") as loaded:
        mira.open(table.link, "Mira")
    loaded.value.finished()
    clock.pause_at(3600)
    mira.begin_throw("3d6")
    deadline = time.monotonic() + PATIENCE / 1000
    while not mira.page.evaluate("clips.length"):
        assert time.monotonic() < deadline
    heard = np.array(mira.page.evaluate("Array.from(clips[0].getChannelData(0))"))
    arena = render(throw_contacts(last_throw(mira)))[:, 0]

    def loudness(samples):
        """Of each 20 ms, from the first knock."""
        samples = np.pad(samples[np.flatnonzero(samples)[0] :], (0, 44100))[:44100]
        return np.sqrt(np.square(samples).reshape(-1, 882).mean(1))

    assert np.corrcoef(loudness(heard), loudness(arena))[0, 1] > 0.95

    clock.resume()
    mira.press("Mute")
    mira.page.reload()
    expect(mira["#mute"]).to_have_attribute("aria-pressed", "true")
    expect(mira.rows).to_have_count(1)
    mira.roll("3d6")
    assert not mira.page.evaluate("clips.length")


def test_the_dice_come_back_after_the_graphics_are_lost(table, device):
    mira = device().open(table.link, "Mira")
    mira.roll("3d6")
    before = np.asarray(picture_of(mira), float)
    mira.page.evaluate(
        """async () => {
          const canvas = document.getElementById("dice");
          const losing = canvas.getContext("webgl2").getExtension("WEBGL_lose_context");
          for (const [act, event] of [["loseContext", "lost"], ["restoreContext", "restored"]]) {
            await new Promise((resolve) => {
              canvas.addEventListener(`webglcontext${event}`, () => setTimeout(resolve));
              losing[act]();
            });
          }
        }"""
    )
    assert np.abs(np.asarray(picture_of(mira)) - before).mean() < 0.1


def test_a_first_visit_is_under_a_megabyte_even_uncompressed(table, device):
    mira, responses = device(WIDE, device_scale_factor=2), []
    mira.page.on("response", lambda response: responses.append(response))
    mira.open(table.link, "Mira").roll("10d6")
    mira.page.wait_for_function("() => document.getElementById('table').naturalWidth")
    assert any("2600.webp" in each.url for each in responses)
    assert sum(len(each.body()) for each in responses) < 1_000_000
    assert len(json.dumps(mira.messages("throw")[0])) < 40_000
