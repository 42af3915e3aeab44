"""The odds page's host: what it makes of the editor's text, whom it lets in, and its workers."""

import asyncio
import json
from collections import Counter
from contextlib import asynccontextmanager
from itertools import product

import aiohttp
import pytest

from dicehall.dice.syntax.sheets import GAMES_ONLY, Scope, file_sheets
from dicehall.library.worker import Worker
from dicehall.web.odds_page import workers
from dicehall.web.odds_page.answer import answer
from dicehall.web.odds_page.messages import MOST_CHARACTERS, MOST_SERIES, Question
from tests.web.hosts import Guest, guests, hosted

SLOW = "loop A over {1..9999} { loop B over {1..9999} { X: A + B } }"


def answered(text, seconds=10, **fields):
    return json.loads(answer(Question(text=text, **fields), GAMES_ONLY, seconds))


def means(found):
    series = found["charts"][0]["series"]
    return {each["name"]: pytest.approx(float(each["summary"]["mean"])) for each in series}


def test_each_line_is_a_series_that_matches_a_count_of_all_throws():
    found = answered("# abilities\n\n4d6dl1  # usual\n3d6")
    (chart,) = found["charts"]
    ways = Counter(sum(dice) - min(dice) for dice in product(range(1, 7), repeat=4))
    usual, plain = chart["series"]
    assert (usual["name"], plain["name"], found["lines"]) == ("usual", "3d6", [2, 3])
    assert usual["exactly"] == pytest.approx([ways[row["low"]] / 1296 for row in chart["rows"]])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("hit(2)\ndef hit(n) =\n  # dice\n  (n)d6\n  + 1", {"hit(2)": 8}),
        ("def x = d6;\nx + x\nx", {"x + x": 7, "x": 3.5}),
        ("def x = d6; x + x", {"def x = d6; x + x": 7}),
        ("let p = d6\np - p\ngiven p > 4;\np # high", {"p - p": 0, "high": 5.5}),
        ("if d2 == 1\nthen 4\nelse max(\n  2, 1\n)  # both", {"both": 3}),
        ("  d4\n  d6", {"d4": 2.5, "d6": 3.5}),
        ('count(d{"#1", "b"} == "#1") # ones\nd4[#2]', {"ones": 0.5, "d4[#2]": 2.5}),
        ("d4; d6 # pair\n6x d8", {"pair: d4": 2.5, "pair: d6": 3.5, "6x d8": 4.5}),
    ],
)
def test_lines_go_on_and_share_their_names(text, expected):
    found = answered(text)
    assert not found["faults"]
    assert means(found) == expected


@pytest.mark.parametrize(
    ("marked", "language", "cause"),
    [
        ("d6 # 🎲\n2d6 +^* 3", "dicehall", "a number or dice"),
        ("let p = d6\nlet q = d4\np + ^hihgest(q)", "dicehall", "highest"),
        ("let p = ^nothing(2)\np\np + 1", "dicehall", "unknown name"),
        ("d6\n# a comment\ndef f =\n  d6 +^* 2", "dicehall", "a number or dice"),
        ("output d6\n^Output d8", "anydice", "output"),
    ],
)
def test_a_fault_has_its_place_in_the_text(marked, language, cause):
    (fault,) = answered(marked.replace("^", ""), language=language)["faults"]
    assert fault["at"] == marked.index("^")
    assert cause in fault["message"]


def test_a_roll_that_can_fail_leaves_the_others_their_charts_and_colours():
    found = answered("d4\nlet x = d6 - 1; 60 / x\nd8 +\nd6")
    assert [each["roll"] for each in found["charts"][0]["series"]] == [0, 3]
    assert len(found["faults"]) == 2


def test_free_names_take_their_sliders_values_and_one_may_be_a_family():
    text = "def hit = (n)d6 + Plus\nhit"
    found = answered(text, values=(("n", 2), ("unused", 9)))
    assert (found["free"], means(found)) == (["n", "plus"], {"hit": 12})
    found = answered(text, values=(("plus", 0),), family=("n", 1, 3))
    assert means(found) == {"n = 1": 3.5, "n = 2": 7, "n = 3": 10.5}


def test_an_anydice_variable_that_is_never_set_is_free():
    asked = {"text": "B: 1 output Nd6 + B + C", "language": "anydice"}
    found = answered(**asked, values=(("B", 9), ("C", 2)), family=("N", 1, 2))
    assert (found["free"], means(found)) == (["N", "C"], {"N = 1": 6.5, "N = 2": 10})


def test_a_family_of_targets_is_one_curve_and_a_chance_at_each_value():
    trend, curves = answered("d4\nd20 + 1 vs dc # check", family=("dc", 20, 22))["charts"]
    assert (trend["against"], [row["low"] for row in trend["rows"]]) == ("dc", [20, 21, 22])
    assert [(each["roll"], each["exactly"]) for each in trend["series"]] == [(1, [0.1, 0.05, 0])]
    assert [(each["name"], each["goal"]) for each in curves["series"]] == [
        ("d4", ""),
        ("check", ""),
    ]


def test_a_family_keeps_the_values_that_work():
    found = answered("d(n)", family=("n", 0, 2))
    assert found["faults"][0]["message"].startswith("with n = 0, ")
    assert means(found) == {"n = 1": 1, "n = 2": 1.5}


@pytest.mark.parametrize(
    "asked",
    [
        {"text": "loop N over {1..900} { output d2 + N }", "language": "anydice"},
        {"text": "d2 + n", "family": ("n", 1, 10**9)},
    ],
)
def test_series_past_the_limit_are_left_out_and_it_says_so(asked):
    found = answered(**asked)
    assert len(found["charts"][0]["series"]) == MOST_SERIES
    assert found["hints"] == [f"only the first {MOST_SERIES} series are drawn"]


@asynccontextmanager
async def pages():
    async with aiohttp.ClientSession() as session:

        async def connect(link, token="", **options):
            socket = await session.ws_connect(f"{link.address}odds/socket", **options)
            page = Guest(socket, token)
            await page.send("hello", secrets=[link.secret], token=token)
            page.greeting = await page.next("ready", "error")
            return page

        yield connect


async def ask(page, text, **fields):
    return await page.next("answer", "error", id=await page.send("ask", text=text, **fields))


async def test_only_the_host_has_the_hosts_sheets_and_a_seat_has_its_own(tmp_path):
    (sheet := tmp_path / "villain.dice").write_text("def doom = 666", "utf-8")
    with hosted(Scope(file_sheets([str(sheet)]))) as table:
        async with guests() as sit, pages() as connect:
            mira = await sit(table.link, "Mira")
            await mira.ask("enter", line="def luck = 70")
            host, seat = await connect(table.host_link), await connect(table.link, mira.token)
            watcher = await connect(table.link)
            for page, mean in ((host, 671), (seat, 75), (watcher, 10)):
                assert means(await ask(page, "doom + luck")) == {"doom + luck": mean}
                assert page.greeting["secret"] == table.link.secret
            for text in ("villain.doom", "dooom(1)", "vilain.doom"):
                (fault,) = (await ask(seat, text))["faults"]
                assert "nearest is doom" not in fault["message"]
                assert "nearest is villain" not in fault["message"]


async def test_a_wrong_secret_another_origin_a_long_text_and_an_old_link_are_refused():
    with hosted() as table:
        async with guests() as sit, pages() as connect:
            assert (await connect(table.link._replace(secret="x"))).greeting["code"] == "link"
            with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
                await connect(table.link, headers={"Origin": "http://example.org"})
            page = await connect(table.link)
            assert "100,000" in (await ask(page, " " * (MOST_CHARACTERS + 1)))["message"]
            await (await sit(table.host_link)).ask("relink")
            await page.send("ask", text="d6")
            assert (await page.next("error", final=True))["code"] == "link"


async def test_slow_questions_share_two_processes_and_an_outdated_ones_is_ended(monkeypatch):
    at_work, processes = set(), []

    class Watched(Worker):
        def call(self, function, *arguments):
            if arguments and arguments[0].text == SLOW:
                processes.append(self._process)
                at_work.add(self)
            try:
                return super().call(function, *arguments)
            finally:
                at_work.discard(self)

    monkeypatch.setattr(workers, "Worker", Watched)
    with hosted() as table:
        async with pages() as connect, asyncio.timeout(60):
            first, second, third = [await connect(table.link) for _ in range(3)]
            for page in (first, second):
                await page.send("ask", text=SLOW, language="anydice")
            while len(at_work) < 2:
                await asyncio.sleep(0.02)
            waiting = await third.send("ask", text="d4")
            await third.next("queued", id=waiting)
            assert means(await ask(first, "d6")) == {"d6": 3.5}
            await third.next("answer", id=waiting)
            assert len(first.all("answer")) == 1
            await second.socket.close()
            while any(process.poll() is None for process in processes):
                await asyncio.sleep(0.02)


@pytest.mark.parametrize(
    ("language", "text", "name"),
    [("dicehall", "def n = 1\n(n)d6", "n"), ("anydice", "N: 1 output Nd6", "N")],
)
def test_a_name_from_the_command_line_gets_a_slider_though_it_is_defined(language, text, name):
    def mean_and_sliders(**fields):
        found = answered(text, language=language, values=((name, 4),), **fields)
        return float(found["charts"][0]["series"][0]["summary"]["mean"]), found["free"]

    assert mean_and_sliders() == (3.5, [])
    assert mean_and_sliders(overridden=(name, "t", "X")) == (14, [name])
