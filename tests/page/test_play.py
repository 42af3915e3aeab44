"""A player's evening: joining, rolling, and what the others see."""

import re
from pathlib import Path

from playwright.sync_api import expect

from tests.page.browsers import WIDE

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_two_players_and_a_host_see_the_same_throw(table, device):
    host = device(WIDE).open(table.host_link)
    mira, bob = (device().open(table.link, name) for name in ("Mira", "Bob"))
    expect(host["#company .grow"]).to_have_text(["Gwen", "Mira", "Bob"])

    for tapped in ["Add a d20", "Add a d6", "Add a d6", "Modifier +1", "Modifier +1", "Adv"]:
        mira.press(tapped)
    expect(mira["#line"]).to_have_value("d20 + 2d6 + 2")
    expect(mira["#odds"]).to_have_text("mean 22.8")  # 13.825 + 7 + 2
    mira.press("Roll")

    for visitor in (host, mira, bob):
        expect(visitor.rows.locator(".who")).to_have_text(["Mira"])
        expect(visitor.rows.locator(".typed")).to_have_text("d20 + 2d6 + 2 adv")
    drawn = [sorted(each.watched("frames")[-1]["dice"]) for each in (host, mira, bob)]
    assert len(drawn[0]) == 4 and drawn[0] == drawn[1] == drawn[2]
    dice = bob.messages("throw")[0]["throw"]["dice"]
    total = 2 + sum(int(die["reading"]) for die in dice if die["kept"])
    expect(bob.rows.locator(".headline")).to_have_text(str(total))
    expect(bob["#announcer"]).to_have_text(f"Mira rolled d20 + 2d6 + 2 adv: {total}.")

    # Advantage was for that roll, and the next die starts a new pool.
    expect(mira["#adv"]).to_have_attribute("aria-pressed", "false")
    mira.press("Add a d8")
    expect(mira["#line"]).to_have_value("d8")

    bob.context.close()
    expect(host["#company .away"]).to_contain_text("Bob")


def test_only_ones_own_dice_can_be_thrown_again(table, device):
    mira, bob = (device().open(table.link, name) for name in ("Mira", "Bob"))
    mira.roll("3d6")
    expect(bob[".mark"]).to_have_count(3)
    expect(bob["button.mark"]).to_have_count(0)
    before = mira.watched("frames")[-1]["dice"]

    mira["button.mark"].first.tap()
    mira.press("Throw 1 again")
    expect(bob.rows).to_have_count(2)
    after = bob.watched("frames")[-1]["dice"]
    assert sum(die in before for die in after) == 2

    # The dice can be had back from the feed after another has rolled.
    expect(mira.rows).to_have_count(2)
    bob.roll("d4")
    expect(mira.rows).to_have_count(3)
    expect(mira["button.mark"]).to_have_count(0)
    mira.rows.nth(1).get_by_role("button", name="Replay").click()
    expect(mira["button.mark"]).to_have_count(3)
    assert mira.watched("frames")[-1]["dice"] == after


def test_a_sheet_is_loaded_kept_and_rolled_from(table, device):
    mira = device().open(table.link, "Mira")
    mira.press("Sheet")
    mira["#sheet-text"].fill("def broken = d20 +")
    mira.press("Save")
    expect(mira["#sheet-fault"]).to_contain_text("sheet.dice")
    expect(mira["#sheet-text"]).to_have_value("def broken = d20 +")
    sheet = (EXAMPLES / "party/mira.dice").read_text("utf-8").encode("utf-16")
    mira["#sheet-file"].set_input_files({"name": "mira.dice", "mimeType": "", "buffer": sheet})
    expect(mira["#sheet-dialog"]).to_be_hidden()

    mira.page.reload()
    mira.press("Dis")
    mira.press("athletics")
    expect(mira.rows.locator(".typed")).to_have_text(["athletics dis"])
    mira.press("greatsword…")
    mira.page.keyboard.type("15")
    expect(mira["#odds"]).to_contain_text("miss 35%")
    mira.page.keyboard.press("Enter")
    expect(mira.rows.first.locator(".typed")).to_have_text("greatsword(15)")
    mira.press("Clear")
    mira.press("greatsword…")
    expect(mira["#line"]).to_have_value("greatsword(15)")

    mira.press("Sheet")
    mira["#sheet-file"].set_input_files(EXAMPLES / "party/goblin.dice")
    mira["#whose"].select_option("goblin")
    mira.press("stealth")
    expect(mira.rows.first.locator(".typed")).to_have_text("goblin.stealth")


def test_the_keyboard_alone_plays(table, device):
    mira = device(WIDE).open(table.link)
    keys = mira.page.keyboard
    expect(mira["#name"]).to_be_focused()
    keys.type("Mira\n")
    expect(mira["#line"]).to_be_visible()
    keys.type("d20 + 5 vs 15")
    expect(mira["#odds"]).to_have_text("chance 55.00%")
    keys.press("Enter")
    expect(mira.rows).to_have_count(1)

    keys.type("dnd_att")
    expect(mira.page.get_by_role("option").first).to_contain_text("dnd_attack(")
    keys.press("Tab")
    keys.type("5, ")
    expect(mira["#line"]).to_have_value("dnd_attack(5, )")
    expect(mira["#help b"]).to_have_text("ac")
    keys.press("ArrowUp")
    expect(mira["#line"]).to_have_value("d20 + 5 vs 15")

    while not mira["button.mark:focus"].count():
        keys.press("Shift+Tab")
    keys.press("Space")
    keys.press("Tab")
    keys.press("Enter")
    expect(mira.rows).to_have_count(2)

    mira.press("Hide")
    mira.enter("2d6[🔥] + frob")
    expect(mira["#help.fault"]).to_contain_text("Unknown name 'frob'")
    expect(mira["#help mark"]).to_have_text("f")
    expect(mira["#announcer"]).to_contain_text("frob")


def test_a_fight_is_kept_by_taps(table, device):
    host, mira = device(WIDE).open(table.host_link), device().open(table.link, "Mira")
    host.press("Roll initiative")
    host["#fighters"].fill("ogre 19, mira 12")
    host["#fighters"].press("Enter")
    expect(mira["#order [aria-current]"]).to_have_text("ogre 19")
    host.press("Next")
    expect(mira["body"]).to_have_class(re.compile("your-turn"))
    mira.press("Next")
    expect(host["#round"]).to_have_text("Round 2")

    host.press("Add a counter")
    host["#counter-name"].fill("ogre.hp")
    host["#counter-hidden"].check()
    host["#counter-amount"].fill("59059")
    host["#counter-amount"].press("Enter")
    mira.enter("hp = 30")
    mira[".counter"].click()
    mira["#counter-amount"].fill("7")
    mira.press("Take away")
    expect(host[".counter"]).to_have_text(["ogre.hp 59059", "mira.hp 23/30"])
    mira[".counter"].click()
    mira.press("Undo my last change")
    expect(mira[".counter"]).to_have_text(["mira.hp 30"])
    assert "ogre.hp" not in "".join(mira.received)

    host[".counter"].first.click()
    host.press("Reveal it")
    expect(mira[".counter"]).to_have_count(2)

    host.press("Roll initiative")
    host.press("End the fight")
    expect(mira["#order"]).to_be_hidden()


def test_the_host_replaces_the_link_and_removes_a_player(table, device):
    first = str(table.link)
    host, mira = device().open(table.host_link), device().open(first, "Mira")
    watcher = device().open(first)
    watcher.press("Just watch")
    expect(watcher["#line"]).to_be_hidden()
    mira.press("Players and settings")
    expect(mira["#invite"]).to_be_hidden()
    expect(mira["#players button"]).to_have_count(0)

    host.press("Players and settings")
    expect(host["#link"]).to_have_value(first)
    host.press("Replace the link")
    expect(watcher["#end-reason"]).to_contain_text("replaced the link")
    expect(host["#link"]).to_have_value(str(table.link))
    assert str(table.link) != first

    mira.page.reload()
    mira.roll("d6")
    host.press("Remove Mira")
    expect(mira["#end-reason"]).to_contain_text("removed you")
    mira.press("Try again")
    expect(mira["#end-reason"]).to_contain_text("link")


def test_taps_edit_the_line(table, device):
    cases = [
        ("withDie", "", 6, "d6"),
        ("withDie", "d6+3", 6, "2d6 + 3"),
        ("withDie", "+ 2", 20, "d20 + 2"),
        ("withDie", "d20 - d4", 4, "d20 - d4 + d4"),
        ("withDie", "4d6kh3 vs 12 # brawn", 4, "4d6kh3 + d4 vs 12 # brawn"),
        ("withDie", "hp -=", 8, "hp -= d8"),
        ("withModifier", "d20 + 1", -1, "d20"),
        ("withModifier", "d20", -1, "d20 - 1"),
        ("withModifier", "stealth + 2 adv", 1, "stealth + 3 adv"),
        ("withWord", 'd20[#1] + d{"#"} # why', "adv", 'd20[#1] + d{"#"} adv # why'),
    ]
    page = device().open(table.link).page
    edit = "async ([name, line, value]) => (await import('./pool.js'))[name](line, value)"
    assert [page.evaluate(edit, list(case[:3])) for case in cases] == [case[3] for case in cases]
