"""The shared table's link, its QR code, and who is here."""

from collections.abc import Callable, Mapping, Sequence

from rich.text import Text
from textual.containers import Horizontal
from textual.widgets import Static

from dicehall.dice.text import printable
from dicehall.tui import palette
from dicehall.tui.arena.panes import Pane
from dicehall.tui.keys import Key
from dicehall.web.company import Company
from dicehall.web.links import Link, qr_blocks
from dicehall.web.protocol import Player

SEEDED = "The host has seeded the dice, so they can be foretold."


class TablePane(Pane):
    DEFAULT_CSS = """
    TablePane {
        width: 100%; max-width: 124;
        #link { color: $gold; text-style: bold; }
        Horizontal { height: auto; }
        #code { width: auto; color: #ffffff; background: #000000; margin-right: 2; }
        #words { width: 1fr; padding-top: 1; }
    }
    """

    def __init__(self, company: Company, copy: Callable[[str], None]) -> None:
        self._link, self._code, self._words = (Static(id=id) for id in ("link", "code", "words"))
        guide = "F9 copy" + " · Tab your own link" * (company.host_link is not None)
        super().__init__("table", self._link, Horizontal(self._code, self._words), guide=guide)
        self._company, self._copy = company, copy
        self._shows_own = False
        self._drawn: Link | None = None

    @property
    def link(self) -> Link:
        return (self._shows_own and self._company.host_link) or self._company.link

    def keys(self) -> Sequence[Key]:
        own = [Key("tab", "Players' link" if self._shows_own else "Own link", self._switch)]
        return [
            Key("f9 ctrl+y", "Copy link", lambda: self._copy(str(self.link))),
            *own * (self._company.host_link is not None),
            *super().keys(),
        ]

    def watch_virtual_size(self) -> None:
        self.call_after_refresh(self.fill)

    def on_resize(self) -> None:
        self.call_after_refresh(self.fill)

    def on_hide(self) -> None:
        self._shows_own = False

    def fill(self) -> None:
        company, link = self._company, self.link
        if link != self._drawn:
            self._drawn = link
            self._link.update(Text(printable(str(link)), overflow="fold"))
            self._code.update(Text("\n".join(qr_blocks(link)), no_wrap=True))
        if self._shows_own:
            lines = [Text("This link is yours alone.", f"bold {palette.LOSS}")]
            lines += [Text("Whoever opens it is the host, and sees all that is hidden.")]
        else:
            lines = [Text("Friends scan this, or open the link.", "bold")]
        if self.max_scroll_y:
            lines += [Text("To scan the code, make this window taller.", palette.GOLD)]
        lines += [Text(f"\n{each}", palette.MUTED) for each in company.advice]
        lines += [Text(f"\n{SEEDED}", palette.GOLD)] * company.is_seeded
        players, watchers = company.players["players"], company.players["watchers"]
        lines += [Text(), Text("  ").join([*map(_chip, players), *_watching(watchers)])]
        self._words.update(Text("\n").join(lines))

    def _switch(self) -> None:
        self._shows_own = not self._shows_own
        self.fill()


def presence(company: Company, results: Mapping[str, str], width: int) -> Text:
    """Who is here, each with their latest result. The latest to roll are the last to be cut."""
    corner = Text("  ").join(
        [
            *[Text("seeded", palette.GOLD)] * company.is_seeded,
            Text.assemble(("F12", f"bold {palette.GOLD}"), " Link"),
        ]
    )
    room = width - corner.cell_len - 2
    if company.trouble:
        line = Text(printable(company.trouble[:1].upper() + company.trouble[1:]), palette.LOSS)
    else:
        here = [each for each in company.players["players"] if each["present"]]
        recency = {name: place for place, name in enumerate(results)}
        by_need = sorted(here, key=lambda each: -recency.get(each["name"], -1))
        for count in range(min(len(here), width // 4), -1, -1):
            chips = [_chip(p, results.get(p["name"], "")) for p in here if p in by_need[:count]]
            more = [Text(f"+{len(here) - count}", palette.MUTED)] * (count < len(here))
            line = Text("  ").join([*chips, *more, *_watching(company.players["watchers"])])
            if line.cell_len <= room:
                break
    line.truncate(max(room, 0), overflow="ellipsis", pad=True)
    return Text.assemble(line, "  ", corner, no_wrap=True)


def _chip(player: Player, result: str = "") -> Text:
    name = printable(player["name"])
    if not player["present"]:
        return Text(f"○\N{NO-BREAK SPACE}{name}", palette.MUTED)
    told = Text(f" {printable(result)}" * bool(result), f"bold {palette.GOLD}")
    told.truncate(20, overflow="ellipsis")
    return Text.assemble(("●\N{NO-BREAK SPACE}", player["colour"]), (name, palette.IVORY), told)


def _watching(count: int) -> list[Text]:
    return [Text(f"{count} watching", palette.MUTED)] * bool(count)
