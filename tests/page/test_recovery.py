"""Reloads, lost connections and a host that dies."""

import json

from playwright.sync_api import expect

from tests.page.browsers import PATIENCE
from tests.web.hosts import host_process, hosted


class Line:
    """Stands between a page and its host. `deaf` loses what the host says, and `cut` the socket."""

    def __init__(self, visitor):
        self.deaf = self.down = False
        self.sent, self.lost, self._ends = [], [], ()
        visitor.page.route_web_socket("**/socket", self._connect)

    def _connect(self, page):
        if self.down:
            page.close()
            return
        host = page.connect_to_server()
        self._ends = page, host

        def from_page(text):
            self.sent.append(json.loads(text))
            host.send(text)

        page.on_message(from_page)
        host.on_message(lambda text: self.lost.append(text) if self.deaf else page.send(text))

    def pass_on(self, text):
        self._ends[0].send(text)

    def cut(self):
        self.down = True
        for end in self._ends:
            end.close()


def test_a_reload_in_mid_throw_keeps_the_seat_and_the_roll(table, device):
    mira = device(motion=True)
    mira.page.clock.install(time=0)
    mira.open(table.link, "Mira")
    mira.page.clock.pause_at(3600)
    mira.begin_throw("4d6")
    expect(mira["#pending"]).to_contain_text("4d6")
    expect(mira.rows).to_have_count(0)

    mira.page.reload()
    mira.page.clock.resume()
    expect(mira.rows.locator(".typed")).to_have_text(["4d6"])
    expect(mira["button.mark"]).to_have_count(4)
    expect(mira["#join-dialog"]).to_be_hidden()


def test_a_page_comes_back_with_what_it_missed_and_rolls_nothing_twice(table, device):
    mira, bob = device(), device().open(table.link, "Bob")
    line = Line(mira)
    mira.open(table.link, "Mira")
    bob.roll("/hide d12")
    expect(mira.rows).to_have_count(1)

    line.deaf = True
    mira.enter("d20")
    expect(bob.rows).to_have_count(2)
    line.cut()
    expect(mira["#status"]).to_have_text("Reconnecting…")
    mira.enter("d100")
    expect(mira["#help"]).to_contain_text("Not connected")
    bob.roll("d4")
    bob.roll("d8")
    bob["button.reveal"].click()
    expect(bob["button.reveal"]).to_have_count(0)

    line.deaf = line.down = False
    expect(mira.rows.locator(".typed")).to_have_text(["d8", "d4", "d20", "d12"])
    mira.roll("d10")
    first, again, _ = (each for each in line.sent if each["type"] == "enter")
    assert first == again
    assert sorted(bob.rows.locator(".typed").all_text_contents()).count("d20") == 1


def test_a_late_throw_holds_up_no_result_and_is_set_down_when_it_comes(table, device):
    mira = device()
    line = Line(mira)
    mira.page.clock.install()
    mira.open(table.link, "Mira")
    line.deaf = True
    mira.enter("2d6")
    for _ in range(PATIENCE // 50):
        if any('"poses"' in text for text in line.lost):
            break
        mira.page.wait_for_timeout(50)
    late = {json.loads(text)["type"]: text for text in line.lost}
    line.pass_on(late["entry"])
    expect(mira["#pending"]).to_be_visible()
    mira.page.clock.fast_forward(6000)
    expect(mira.rows).to_have_count(1)
    line.pass_on(late["throw"])
    expect(mira[".mark"]).to_have_count(2)


def test_a_connection_that_goes_silent_is_given_up(table, device):
    mira = device()
    line = Line(mira)
    mira.page.clock.install()
    mira.open(table.link, "Mira").roll("d6")
    line.deaf = True
    for _ in range(2):  # The ping, and the wait for its answer.
        mira.page.clock.fast_forward(13_000)
    expect(mira["#status"]).to_have_text("Reconnecting…")
    line.deaf = False
    mira.page.clock.fast_forward(13_000)
    expect(mira["#status"]).to_be_empty()
    mira.roll("d8")


def test_players_are_back_by_themselves_after_the_host_is_killed(device):
    with host_process() as host:
        mira = device().open(host.link, "Mira")
        total = mira.roll("d1000").locator(".headline").inner_text()
        host.process.kill()
        expect(mira["#status"]).to_have_text("Reconnecting…")
    with host_process(port=host.port):
        expect(mira["#status"]).to_be_empty()
        mira.roll("d6")
        expect(mira.rows.last.locator(".headline")).to_have_text(total)


def test_sounds_that_did_not_arrive_are_asked_for_again(table, device):
    mira = device()
    mira.page.route("**/knocks.bin", lambda route: route.abort("connectionreset"), times=1)
    with mira.page.expect_event("requestfailed"):
        mira.open(table.link, "Mira")
    with mira.page.expect_response("**/knocks.bin"):
        mira.roll("d6")
    mira.roll("d8")
    assert sum(url.endswith("knocks.bin") for url in mira.requested) == 2


def test_the_page_works_under_a_path(device):
    with hosted(public_url="https://dice.invalid/games/friday/") as table:
        link = f"http://127.0.0.1:{table.port}/games/friday/#key={table.link.secret}"
        mira = device().open(link, "Mira")
        mira.roll("d20")
        assert mira.watched("frames")[-1]["dice"]
        assert all("/games/friday/" in url for url in mira.requested)
