"""The odds page in Chromium, under `dicehall odds --browser` and at a table."""

import csv
import io
import os
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from dicehall.dice.syntax.sheets import Scope, file_sheets
from tests.page.browsers import PHONE, WIDE
from tests.page.test_guards import AXE, MARKUP
from tests.web.hosts import hosted
from tests.web.test_odds_page import SLOW

# In one call, which is far quicker than a click for each.
EVERY_VIEW = """() => ["bars", "lines"].flatMap((form) =>
  ["summary", "at-most", "at-least", "exactly"].map((view) => {
    for (const each of [form, view]) document.querySelector(`[value=${each}]`).click();
    return document.getElementById("charts").innerHTML;
  }))"""


@contextmanager
def browsing(home, *arguments):
    """Gives the link that the command handed to the browser, here one that only prints it."""
    (home / "show.py").write_text("import sys; print('opened', sys.argv[1])", "utf-8")
    opener = f'"{Path(sys.executable).as_posix()}" "{(home / "show.py").as_posix()}" %s'
    folders = dict.fromkeys(["HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "LOCALAPPDATA"], str(home))
    command = [sys.executable, "-m", "dicehall", "odds", "--browser", "--port=0", *arguments]
    env = os.environ | folders | {"BROWSER": opener}
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8", env=env) as process:
        try:
            yield next(line for line in process.stdout if line.startswith("opened")).split()[1]
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def link(tmp_path_factory):
    arguments = ("d20 + 5 vs ac", "--compare=2d6 # pair", "--set=ac=15", "--seconds=4")
    with browsing(tmp_path_factory.mktemp("home"), *arguments) as opened:
        yield opened


def settled(visitor):
    expect(visitor["#answer"]).to_have_attribute("aria-busy", "false")
    return visitor


def opened(device, link, screen=WIDE, **fields):
    return settled(device(screen).open(f"{link}&{urlencode(fields)}"))


def write(visitor, text):
    visitor["#text"].fill(text)
    settled(visitor)


def choose(visitor, name):
    visitor.page.get_by_role("radio", name=name, exact=True).check()


def saved(visitor, kind):
    with visitor.page.expect_download() as download:
        visitor.press(f"Save as {kind}")
    return Path(download.value.path()).read_text("utf-8-sig")


def test_it_starts_from_the_command_and_the_address_brings_everything_back(link, device):
    ann = opened(device, link)
    expect(ann["#text"]).to_have_value("d20 + 5 vs ac\n2d6 # pair")
    expect(ann[".key"]).to_contain_text(["55.00%", "pairmean 7.00"])
    ann.page.get_by_role("slider", name="ac").press("ArrowRight")
    expect(ann[".key"].first).to_contain_text("50.00%")
    choose(ann, "At most")
    write(ann, "d20 + 5 vs ac # é & 100%\nd8")
    ann.press("Copy link")
    bob = settled(device().open(ann.page.url))
    ann.page.reload()
    for visitor in (settled(ann), bob):
        expect(visitor[".key"]).to_contain_text(["é & 100%50.00%", "d8"])
        expect(visitor[".heading"]).to_have_text("Chance of each total or less")
    assert not [url for url in ann.requested if link.partition("=")[2] in url.partition("#")[0]]

    ann["#examples"].select_option("Exploding dice")
    expect(ann[".key"]).to_have_count(5)
    ann.page.go_back()
    expect(ann[".key"]).to_have_count(2)
    earlier = link.partition("#")[0] + "#key=from-an-earlier-run&text=d12"
    expect(ann.open(earlier)[".heading h2"]).to_have_text("d12")
    expect(device().open(earlier)["#status"]).to_contain_text("out of date")


def test_values_are_read_by_pointer_and_by_keyboard_in_each_view(link, device):
    ann = opened(device, link, text="2d6\nd13 # flat")
    ann[".plot"].hover()
    expect(ann[".tooltip"]).to_have_text("exactly 72d616.67%flat7.69%")
    ann.page.mouse.move(0, 0)
    for view, keys, said in (
        ("At least", ["End", "ArrowLeft"], "At least 12: 2d6 2.78%, flat 15.38%"),
        ("At most", ["Home", "ArrowRight", "ArrowUp"], "At most 2: flat 15.38%"),
        ("Summary", ["ArrowDown"], "2d6: mean 7.00, deviation 2.42, least 2, lower quartile 5"),
    ):
        choose(ann, view)
        for key in keys:
            ann[".plot"].press(key)
        expect(ann["#announcer p"].last).to_contain_text(said)
    choose(ann, "Exactly")
    ann[".key"].last.click()
    expect(ann[".plot [data-roll]"]).to_have_count(1)


def test_faults_show_in_place_and_a_slow_question_gives_way(link, device):
    ann = opened(device, link, text="d6")
    write(ann, "d8 # 🎲\n2d6 + hihgest(3d6)")
    expect(ann["#painted .wrong"]).to_have_text("hihgest")
    expect(ann["#faults"]).to_contain_text("Line 2Unknown name")
    expect(ann[".heading h2"]).to_have_text("🎲")
    write(ann, "output 3d6")
    ann.press("Read it as AnyDice")
    expect(ann[".heading"]).to_contain_text("10.50")
    ann["#text"].fill(SLOW)
    expect(ann["#status"]).to_have_text("Working…")
    write(ann, 'output d4 named "quick"')
    expect(ann[".heading h2"]).to_have_text("quick")
    expect(ann["#status"]).to_be_empty()
    assert not [each for each in ann.messages("answer") if "too much" in str(each["faults"])]


def test_text_stays_text_on_the_page_and_in_both_files(link, device):
    words = f'd{{"{MARKUP}", "@x"}} # words'
    ann = opened(device, link, text=f'd2 # =1+1;=2,"a"\nd4 # {MARKUP}\n{words}')
    ann[".plot"].first.hover()
    choose(ann, "Table")
    expect(ann["main img"]).to_have_count(0)
    assert list(csv.reader(io.StringIO(saved(ann, "CSV")))) == [
        ["total", '\'=1+1,=2,"a"', MARKUP],
        *([str(total), "0.5" if total < 3 else "0", "0.25"] for total in range(1, 5)),
        [],
        ["result", "words"],
        [MARKUP, "0.5"],
        ["'@x", "0.5"],
    ]
    picture = ElementTree.fromstring(saved(ann, "SVG"))
    tags = {each.tag.partition("}")[2] for each in picture.iter()}
    assert tags == {"svg", "g", "rect", "line", "path", "circle", "text"}
    assert {MARKUP, f"{MARKUP} (mean 2.50)"} <= set(picture.itertext())


def test_odd_shapes_draw_in_every_view_and_every_example_runs(link, device):
    ann = opened(device, link, PHONE, text="d6")
    for text in ("5", "d2 * 1000000000000\n-d6", "(d6 > 2)", "d{1:999999, 50}\n(d6 > 2) * 9d4"):
        write(ann, text)
        for drawn in ann.page.evaluate(EVERY_VIEW):
            assert "<svg" in drawn
            assert not re.search(r'NaN|Infinity|undefined|(width|height)="-', drawn), text
    for name in ann["#examples optgroup option"].all_text_contents():
        ann["#examples"].select_option(name)
        expect(settled(ann)["#faults"]).to_be_empty()
        assert ann.messages("answer")[-1]["charts"], name


def test_a_sample_and_a_tail_say_what_they_are(link, device):
    tries = "def tries = if d6 == 6 then 1 else 1 + tries\ntries"
    ann = opened(device, link, text=f"{tries}\n5000d100kh2500 / 9000 # huge")
    expect(ann[".notes"]).to_contain_text("tries: the results have no end")
    expect(ann[".notes"]).to_contain_text("huge: Sampled from")
    expect(ann[".key"]).to_contain_text(["mean 6.00", "mean ~20."])
    assert "huge (sampled)" in saved(ann, "CSV")


@pytest.mark.skipif(not AXE.exists(), reason="axe-core is not installed: run npm install")
@pytest.mark.parametrize(("screen", "form"), [(PHONE, "table"), (WIDE, "lines")])
def test_axe_finds_nothing(link, device, screen, form):
    text = "dnd_attack(5, ac, d4)\nd6 +"
    ann = opened(device, link, screen, text=text, all="ac", **{"@ac": "9_9_11", "as": form})
    ann.page.evaluate(f"(() => {{{AXE.read_text('utf-8')}\n}})()")
    found = ann.page.evaluate("axe.run({ preload: false, resultTypes: ['violations'] })")
    assert not [(f["id"], n["failureSummary"]) for f in found["violations"] for n in f["nodes"]]
    assert (
        ann.page.evaluate("document.documentElement.scrollWidth") == ann.page.viewport_size["width"]
    )


def test_a_table_links_to_it_and_the_hosts_address_gives_nothing_away(device, tmp_path):
    (sheet := tmp_path / "villain.dice").write_text("def doom = 666", "utf-8")
    with hosted(Scope(file_sheets([str(sheet)]))) as table:
        host = device().open(table.host_link)
        host["#open-menu"].click()
        settled(host.open(host["#odds-page"].evaluate("link => link.href")))
        write(host, "doom")
        host.press("Copy link")
        host.page.reload()
        expect(host[".heading"]).to_contain_text("666")
        assert table.host_link.secret not in host.page.url

        mira = device().open(table.link, "Mira")
        mira.enter("def luck = d2 * 70")
        expect(mira["#rolls"]).to_contain_text("luck")
        settled(mira.open(host.page.url))
        expect(mira["#sliders"]).to_contain_text("doom = 5")
        write(mira, "luck")
        expect(mira[".heading"]).to_contain_text("70 to 140")


def test_it_starts_from_an_anydice_file(device, tmp_path):
    (program := tmp_path / "pool.txt").write_text('output 2d4 named "née"\n', "utf-16")
    with browsing(tmp_path, f"--anydice={program}") as link:
        expect(device().open(link)[".heading"]).to_contain_text("néemean5.00")
