"""Secrets, users' text, limits and accessibility."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from dicehall.web import protocol, validation
from tests.page.browsers import PHONE, WIDE
from tests.web.hosts import hosted

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"
MARKUP = "<img src=x onerror=f()>"
# Opens sockets from the page, as other people's devices would.
CROWD = """async ([count, seated]) => {
  const secret = new URLSearchParams(location.hash.slice(1)).get("key");
  globalThis.crowd ??= [];
  for (let index = 0; index < count; index++) {
    const socket = new WebSocket(`ws://${location.host}/socket`);
    crowd.push(socket);
    const seat = seated ? { name: `guest ${index}`, token: `${index}`.padStart(32, "t") } : {};
    const hello = { type: "hello", protocol: 1, secret, wants: [], ...seat };
    socket.onopen = () => socket.send(JSON.stringify(hello));
    await new Promise((resolve) => { socket.onmessage = resolve; });
  }
}"""


def test_no_byte_of_a_hidden_roll_reaches_others_until_it_is_revealed(table, device):
    host = device().open(table.host_link)
    mira, bob = (device().open(table.link, name) for name in ("Mira", "Bob"))
    television = device().open(f"{table.host_link}&tv")
    expect(television["#status"]).to_be_empty()
    heard = len(bob.received)
    mira.press("Hide")
    total = mira.roll("d997[arsenic] + 7770000 # the cup").locator(".headline").inner_text()
    expect(host.rows.locator(".headline")).to_have_text(total)
    expect(bob.rows).to_contain_text("made a hidden roll")
    expect(television["#caption"]).to_contain_text("made a hidden roll")
    assert total not in television.page.content()
    assert not any(frame["dice"] for frame in television.watched("frames"))

    news = [json.loads(text) for text in bob.received[heard:]]
    (entry,) = (each for each in news if each["type"] not in ("players", "done"))
    assert entry.keys() == {"type", "number", "time", "player", "colour", "hidden", "veiled"}
    bob.page.reload()
    expect(bob.rows).to_contain_text("made a hidden roll")
    for secret in (total, "d997", "arsenic", "the cup", '"poses"'):
        assert secret in "".join(mira.received)
        assert secret not in "".join(bob.received)
    assert not any(table.link.secret in url for url in bob.requested if "#" not in url)

    mira["button.reveal"].click()
    expect(bob.rows.locator(".headline")).to_have_text([total])
    expect(bob[".mark"]).to_have_count(1)
    expect(television["#caption .headline"]).to_have_text(total)


def test_markup_stays_text_in_every_field(table, device):
    host, mira = device(WIDE).open(table.host_link), device().open(table.link, MARKUP)
    expect(host["#company"]).to_contain_text(MARKUP)
    mira.press("Sheet")
    mira["#sheet-name"].fill("<img src=x>")
    mira["#sheet-text"].fill(f"def omen = {MARKUP}")
    mira.press("Save")
    expect(mira["#sheet-fault"]).to_contain_text("<img")
    mira["#sheet-text"].fill(f'# {MARKUP}\ndef omen = d{{"{MARKUP}", "{MARKUP}!"}}')
    mira.press("Save")
    expect(mira["#sheet-list"]).to_contain_text("<img src=x>")
    mira["#line"].fill("om")
    expect(mira["#completions"]).to_contain_text(MARKUP)
    mira["#line"].fill("omen")
    expect(mira["#odds"]).to_contain_text(MARKUP)

    mira.roll("omen")
    for part in ("#feed .who", "#feed .headline", "#announcer"):
        expect(host[part]).to_contain_text(MARKUP, ignore_case=True)
    mira.roll('d{"<img>", "<img>!"}')
    expect(host[".mark .value"]).to_contain_text("<img>")
    mira.roll(f"2x d6[{MARKUP}] # {MARKUP}")
    expect(host.rows.first.locator(".parts")).to_contain_text(MARKUP)
    mira.enter(MARKUP)
    expect(mira["#help.fault"]).to_contain_text("<img")
    for opener, fields in [
        ("Add a counter", ["#counter-name", "#counter-amount"]),
        ("Roll initiative", ["#fighters"]),
    ]:
        host.press(opener)
        for field in fields:
            host[field].fill(MARKUP)
        host[field].press("Enter")
        expect(host["dialog[open] .fault"]).not_to_be_empty()
        host.press("Close")
    for visitor in (host, mira):
        assert visitor["img"].evaluate_all("all => all.map(each => each.id)") == ["", "table"]


def test_each_limit_is_refused_by_name(table, device, monkeypatch):
    mira = device().open(table.link)
    mira.join("M" * 25)
    expect(mira["#join-fault"]).to_contain_text("24")
    mira.join("gwen")
    expect(mira["#join-fault"]).to_contain_text("wen")
    mira.join("Mira")

    mira.enter("9999999d6")
    expect(mira["#help.fault"]).to_contain_text("dice")
    mira.enter("1+" * 600_000)
    expect(mira["#help.fault"]).to_contain_text("characters")
    mira["#line"].fill("7")
    mira.page.evaluate("for (let n = 0; n < 30; n++) document.getElementById('roll').click()")
    expect(mira["#help.fault"]).to_contain_text("5 rolls a second")

    mira.press("Sheet")
    sheet = {"name": "tome.dice", "mimeType": "", "buffer": b"#" * 2_000_000}
    mira["#sheet-file"].set_input_files(sheet)
    expect(mira["#sheet-fault"]).to_contain_text("200 kB")
    mira["#sheet-file"].set_input_files(sheet | {"buffer": b"#" * 200_000})
    expect(mira["#sheet-list"]).to_contain_text("tome.dice")

    mira.page.evaluate(CROWD, [protocol.MOST_SEATS, True])
    late = device().open(table.link)
    late.join("Late")
    expect(late["#join-fault"]).to_contain_text("50 seats")
    # Chromium itself opens at most 255 sockets.
    mira.page.evaluate(CROWD, [3, False])
    monkeypatch.setattr(protocol, "MOST_WATCHERS", 3)
    late.page.reload()
    expect(late["#end-reason"]).to_contain_text("3 watchers")


def test_a_wrong_link_and_another_protocol_are_refused_by_name(table, device, monkeypatch):
    mira = device().open(table.link.address)
    expect(mira["#end-reason"]).to_contain_text("link")
    monkeypatch.setattr(validation, "PROTOCOL", 2)
    mira.open(table.link)
    expect(mira["#end-reason"]).to_contain_text("protocol 2")


@pytest.mark.skipif(not AXE.exists(), reason="axe-core is not installed: run npm install")
@pytest.mark.parametrize("screen", [PHONE, WIDE], ids=["phone", "wide"])
def test_axe_finds_nothing(device, screen):
    def check(visitor):
        visitor.page.evaluate(f"globalThis.axe || (() => {{{AXE.read_text('utf-8')}\n}})()")
        found = visitor.page.evaluate("axe.run({ preload: false, resultTypes: ['violations'] })")
        assert not [
            (fault["id"], node["target"], node["failureSummary"])
            for fault in found["violations"]
            for node in fault["nodes"]
        ]
        assert visitor.page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    with hosted(seed=1, campaign="marsh") as table:
        mira = device(screen).open(table.link)
        expect(mira["#name"]).to_be_visible()
        check(mira)
        mira.join("Mira")
        mira.enter("def stealth = d20 + 4")
        expect(mira["#rolls button"]).to_be_visible()
        for line in ("hp = 4d6", "/init mira d20, ogre 3", "/hide d20 vs 30", "2d20kh1 vs 2"):
            mira.roll(line)
        mira["button.mark"].first.click()
        mira["#line"].fill("dnd")
        expect(mira["#completions"]).to_be_visible()
        check(mira)
        if screen is PHONE:
            host = device(screen).open(table.host_link)
            for opener in (".counter", "#open-sheets", "#open-menu"):
                host[opener].first.click()
                check(host)
                host.press("Close")
            check(host)
