"""Chromium, and a person at the page in it."""

import json
import re
import shutil
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import expect, sync_playwright

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
PATIENCE = 60_000
"""Milliseconds. Only there to end a test that has gone wrong."""
PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True}
WIDE = {"viewport": {"width": 1440, "height": 900}}

# The last two come from a host that dies before it answers a request, or while it does.
_HOST_IS_AWAY = re.compile("WebSocket connection|ERR_(CONNECTION|EMPTY_RESPONSE|CONTENT_LENGTH)")
_FLAGS = [
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    # With no GPU, these cut the cost of a page to a third.
    "--disable-gpu-compositing",
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,"
    "SpareRendererForSitePerProcess,MediaRouter,OptimizationHints,Translate,PaintHolding",
]
expect.set_options(timeout=PATIENCE)


@contextmanager
def chromium(*flags):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=[*_FLAGS, *flags])
        try:
            yield browser
        finally:
            browser.close()


class Visitor:
    """One device. `received` has the text of every message, and `faults` whatever went wrong."""

    def __init__(self, browser, screen=PHONE, *, motion=False, **options):
        reduced = "no-preference" if motion else "reduce"
        self.context = browser.new_context(**screen, reduced_motion=reduced, **options)
        self.context.set_default_timeout(PATIENCE)
        self.context.add_init_script(path=Path(__file__).with_name("watch.js"))
        self.page = page = self.context.new_page()
        self.received, self.requested, self.faults = [], [], []
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("console", self._hear_console)
        page.on("request", lambda request: self.requested.append(request.url))
        page.on("websocket", lambda socket: socket.on("framereceived", self._hear))
        page.on("dialog", lambda dialog: dialog.accept())

    def _hear(self, text):
        self.received.append(text)

    def _hear_console(self, message):
        # A host that is away is no fault of the page's.
        if message.type == "error" and not _HOST_IS_AWAY.search(message.text):
            self.faults.append(message.text)

    def __getitem__(self, selector):
        return self.page.locator(selector)

    def open(self, link, name=None):
        self.page.goto(str(link))
        if name is not None:
            self.join(name)
            expect(self["#line"]).to_be_visible()
        return self

    def join(self, name):
        self["#name"].fill(name)
        self.press("Join")

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).first.click()

    def enter(self, line):
        self["#line"].fill(line)
        self["#line"].press("Enter")

    def roll(self, line):
        """The feed's row, once the dice have landed."""
        before = self.rows.count()
        self.enter(line)
        expect(self.rows).to_have_count(before + 1)
        return self.rows.first

    def begin_throw(self, line):
        """With the page's clock stopped, until the first die is drawn coming over the rim."""
        self.enter(line)
        deadline = time.monotonic() + PATIENCE / 1000
        while not self.page.evaluate("watched.frames.at(-1)?.dice.some(([x]) => x < -1.3)"):
            assert time.monotonic() < deadline

    @property
    def rows(self):
        return self["#feed > .entry"]

    def watched(self, what):
        """A list that watch.js keeps."""
        return self.page.evaluate("what => watched[what]", what)

    def messages(self, type):
        return [each for each in map(json.loads, self.received) if each["type"] == type]

    @property
    def hosts_asked(self):
        return {urlsplit(url).netloc for url in self.requested}
