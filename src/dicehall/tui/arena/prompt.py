"""Typing a roll: the selection after a throw, and names that complete."""

from rich.text import Text

from dicehall.dice.text import printable
from dicehall.sitting.completion import Offer, Symbol, in_free_text
from dicehall.sitting.lines import COMMAND, assignment_at
from dicehall.sitting.rulebook import OWN_DIALECT, Rulebook
from dicehall.tui import palette
from dicehall.tui.arena.entry import Entry
from dicehall.tui.line import TypedLine

_CONTINUING = " +-*/<>=!#[;×÷−≥≤"
"""Typed over a selected roll, these add to it."""
_COMMAND_STARTS = "/!["
"""Except that these begin a roll in other dialects: /r, !r and [[."""
_AWAITING_A_ROLL = tuple(" +-*/<>=;:,({")


class Prompt(Entry):
    def __init__(self, line: TypedLine, rulebook: Rulebook) -> None:
        super().__init__(line, "dice, such as 4d6dl1+2 vs 14")
        self._rulebook = rulebook
        self._before_slash = ""

    def offer(self) -> Offer:
        line = self.line
        return Offer() if line.selected else self._rulebook.offer(line.text, line.cursor)

    @property
    def _is_own(self) -> bool:
        return self._rulebook.dialect == OWN_DIALECT

    @property
    def takes_question_mark(self) -> bool:
        """In free text it is just that, and in Roll20 it begins a query."""
        before = "" if self.line.selected else self.line.text[: self.line.cursor]
        return in_free_text(before) or bool(before and not self._is_own)

    def press(self, key: str) -> None:
        line = self.line
        if key == "right" and line.cursor == len(line.text) and self.offer().rest:
            self.complete()
        elif len(key) > 1:
            line.edit(key)
        elif key == ")" and self._is_closed_already():
            line.edit("right")
        elif key == "/" and line.selected and self._is_own:
            is_roll = not (COMMAND.match(line.text) or assignment_at(line.text))
            self._before_slash = line.text if is_roll else ""
            line.insert(key)
            return
        else:
            continues = key in _CONTINUING and (self._is_own or key not in _COMMAND_STARTS)
            if line.selected and continues:
                line.edit("end")
            line.insert(key)
        if self._before_slash:
            self._settle_slash()

    def finish(self) -> None:
        """The line is about to be entered."""
        name = self.line.text.removeprefix("/")
        if self._before_slash and any(n.name == name for n in self._rulebook.names((name,))):
            self.line.show(self._before_slash + self.line.text)
        self.suggestion = self._before_slash = ""
        self.refresh()

    def _settle_slash(self) -> None:
        """A / over a selected roll begins a command. Once it can be none, it divides that roll."""
        typed = self.line.text.lower()
        commands = [f"{each.name} " for each in self._rulebook.commands] + ["/r ", "/roll "]
        if not typed.startswith("/") or any(map(typed.startswith, commands)):
            self._before_slash = ""
        elif not any(each.startswith(typed) for each in commands):
            self.line.show(self._before_slash + self.line.text)
            self._before_slash = ""

    def complete(self) -> None:
        self._insert(self.offer().rest)

    def take(self, name: Symbol) -> None:
        """Put a name that was picked from the list where a roll can stand, or else alone."""
        before = self.line.text[: self.line.cursor]
        if name.name.startswith("/") or not before.endswith(_AWAITING_A_ROLL):
            self.line.show("")
        self._insert(name.name + name.ending)

    def suggest(self) -> Text | None:
        """Show how the name being typed may end. Returns what is to be said about it."""
        offer = self.offer()
        self.suggestion = offer.rest.removesuffix(")")
        self.refresh()
        if offer.about is None:
            return None
        usage = Text(printable(offer.about.usage), palette.GOLD)
        if offer.parameter:
            usage.highlight_regex(rf"(?<=[( ]){offer.parameter}(?=[=,)])", "bold reverse")
        others = [each.name for each in offer.endings[1:9]]
        usage.append(f"   or {', '.join(others)}" * bool(others), palette.MUTED)
        usage.truncate(max(self.screen.size.width - 2, 1), overflow="ellipsis")
        return Text.assemble(usage, "\n", (printable(offer.about.help[:600]), palette.IVORY))

    def _insert(self, text: str) -> None:
        if self.line.insert(text) and text.endswith("()"):
            self.line.edit("left")

    def _is_closed_already(self) -> bool:
        """By the bracket that came with a completion."""
        text = self.line.text
        return text[self.line.cursor :].startswith(")") and text.count("(") == text.count(")")
