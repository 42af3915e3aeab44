"""`dicehall rules`: every name in reach with its help, or one name's source."""

from collections.abc import Iterable
from itertools import groupby

from dicehall.charts.lines import Line, paragraph
from dicehall.cli.arguments import USAGE_ERROR, Parser
from dicehall.cli.messages import complain
from dicehall.cli.painting import show, window
from dicehall.cli.sheets import add_name_flags, own_rules_path, scope_from
from dicehall.dice.core.functions import Help, function_help
from dicehall.dice.core.signatures import nearest
from dicehall.dice.syntax.rule_files import Entry
from dicehall.dice.syntax.sheets import Scope
from dicehall.dice.syntax.words import folded
from dicehall.dice.text import printable

_EXAMPLES = """\
examples:
  dicehall rules
  dicehall rules vampire > my-vampire.dice
  dicehall rules --sheet hero.dice"""


def build_parser() -> Parser:
    parser = Parser(
        "dicehall rules",
        "List your own names and the built-in games and functions, or print the rule behind one.",
        _EXAMPLES,
        usage="%(prog)s [NAME]... [--sheet FILE]... [--set NAME=VALUE]...",
    )
    add_name_flags(parser)
    return parser


def main(argv: list[str]) -> int:
    options, words = build_parser().parse_with_words(argv)
    scope = scope_from(options)()
    names = [folded(word.strip().removeprefix("@").partition("(")[0]) for word in words]
    if not names:
        entries = scope.entries()
        hiding = [name for name in entries if entries[name].definition.parameters]
        width = min(window()[0], 100)
        show(_listing(_with_hidden(scope, entries), function_help(hiding).values(), width))
        return 0
    texts = [_source(name, scope) for name in names]
    for name, text in zip(names, texts, strict=True):
        if not text:
            known = [*scope.names(), *function_help()]
            complain(f"unknown name '{name[:30]}'{nearest(name, known)}")
            return USAGE_ERROR
    sources = (text.expandtabs(4).split("\n") for text in texts)
    print("\n\n".join("\n".join(map(printable, lines)) for lines in sources))
    return 0


def _source(name: str, scope: Scope) -> str:
    if entry := scope.entry(name):
        return entry.text
    function = function_help().get(name)
    return f"# {function.text}\n# Built in: {function.usage}" if function else ""


def _with_hidden(scope: Scope, entries: dict[str, Entry]) -> list[Entry]:
    """A name that a later sheet has too is listed in full, as `bob.athletics`."""
    listed = list(entries.values())
    for name, entry in scope.qualified_entries().items():
        if entries[name.partition(".")[2]].origin not in (entry.origin, "--set"):
            listed.append(entry)
    origins = list(dict.fromkeys(entry.origin for entry in listed))
    return sorted(listed, key=lambda e: (e.origin == "built in", origins.index(e.origin)))


def _listing(entries: Iterable[Entry], functions: Iterable[Help], width: int) -> list[Line]:
    lines: list[Line] = []
    for origin, group in groupby(entries, lambda entry: entry.origin):
        lines += [[], *paragraph(printable(origin), width, "bar")]
        for entry in group:
            # A sheet's short entries explain themselves.
            value = " ".join(entry.text.partition("=")[2].split())
            is_short = not (entry.help or entry.definition.parameters) and len(value) < width - 24
            title = f"{entry.signature} = {value}" if is_short else entry.signature
            lines += _item(title, entry.help, width)
    lines += [[], *paragraph("functions", width, "bar")]
    for function in functions:
        lines += _item(function.usage, function.text, width)
    note = f"'dicehall rules NAME' prints a rule. Your own go in {printable(own_rules_path())}"
    return [*lines[1:], [], *paragraph(note, width, "muted")]


def _item(title: str, text: str, width: int) -> list[Line]:
    lines = [[("  ", ""), *line] for line in paragraph(printable(title), width - 2, "title")]
    return lines + [[("      ", ""), *line] for line in paragraph(text, width - 6)]
