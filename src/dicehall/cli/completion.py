"""`dicehall completion`: a shell's completion script, derived from the commands' own parsers."""

from importlib import import_module
from shlex import quote
from typing import NamedTuple

from dicehall.casino.audit.rows import AUDITED
from dicehall.casino.games.registry import ATTRACTIONS
from dicehall.cli.arguments import COMMANDS, Parser
from dicehall.dice.syntax.sheets import GAMES_ONLY

_EXAMPLES = """\
examples:
  eval "$(dicehall completion bash)"      in ~/.bashrc
  eval "$(dicehall completion zsh)"       in ~/.zshrc, after compinit
  dicehall completion fish > ~/.config/fish/completions/dicehall.fish"""


class Flag(NamedTuple):
    names: tuple[str, ...]
    help: str
    takes_value: bool
    takes_file: bool
    choices: tuple[str, ...]


class Command(NamedTuple):
    # Empty for a plain roll.
    name: str
    flags: list[Flag]
    # What may follow it, each with its description.
    words: dict[str, str]


def build_parser() -> Parser:
    return Parser(
        "dicehall completion",
        "Print the script that completes commands, flags and games in a shell.",
        _EXAMPLES,
        usage="%(prog)s bash | zsh | fish",
    )


def main(argv: list[str]) -> int:
    parser = build_parser()
    _, words = parser.parse_with_words(argv)
    script = _SCRIPTS.get(" ".join(words).strip().lower())
    if script is None:
        parser.error(f"name one shell: {', '.join(_SCRIPTS)}")
    print("\n".join(script(commands())))
    return 0


def commands() -> list[Command]:
    """The plain roll comes last, as the case that is left when no command is named."""
    # Written into a script, so a user's own names, which change, stay out of it.
    games = dict.fromkeys(GAMES_ONLY.names(), "built-in game")
    words = {
        "": COMMANDS | games,
        "odds": games,
        "rules": games,
        "casino": {key: game.title for key, game in ATTRACTIONS.items()}
        | {"daily": "the daily challenge"},
        "audit": {key: game.title for key, game in AUDITED.items()},
        "completion": dict.fromkeys(_SCRIPTS, "shell"),
    }
    return [Command(name, _flags(name), words.get(name, {})) for name in (*COMMANDS, "")]


def _flags(command: str) -> list[Flag]:
    parser = import_module(f"dicehall.cli.{command or 'roll'}").build_parser()
    return [
        Flag(
            tuple(action.option_strings),
            action.help,
            takes_value=action.nargs != 0,
            takes_file=action.metavar == "FILE",
            choices=tuple(action.choices or ()),
        )
        for action in parser._actions
    ]


def _bash(every: list[Command]) -> list[str]:
    lines = [
        "_dicehall() {",
        "  local word command= offers= now=${COMP_WORDS[COMP_CWORD]}",
        "  local before=${COMP_WORDS[COMP_CWORD-1]}",
        "  # Bash makes three words of --flag=value.",
        "  if [[ $now == = ]]; then now=",
        "  elif [[ $before == = ]]; then before=${COMP_WORDS[COMP_CWORD-2]}; fi",
        '  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do',
        f"    case $word in {'|'.join(COMMANDS)}) command=$word; break;; esac",
        "  done",
        "  case $command in",
    ]
    for name, flags, words in every:
        lines.append(f"    {name or '*'}) case $before in")
        for flag in flags:
            if flag.takes_value:
                offers = f"offers={quote(' '.join(flag.choices))}"
                # Given no offers, this option has bash list files.
                files = "compopt -o default 2>/dev/null"
                lines.append(
                    f"      {'|'.join(flag.names)}) {files if flag.takes_file else offers};;"
                )
        names = quote(" ".join(each for flag in flags for each in flag.names))
        others = quote(" ".join(words))
        lines.append(f"      *) [[ $now == -* ]] && offers={names} || offers={others};;")
        lines.append("    esac;;")
    return [
        *lines,
        "  esac",
        '  COMPREPLY=($(compgen -W "$offers" -- "$now"))',
        "}",
        "complete -F _dicehall dicehall",
    ]


def _zsh(every: list[Command]) -> list[str]:
    lines = [
        "#compdef dicehall",
        "_dicehall() {",
        f"  case ${{${{words[2,CURRENT-1]}}[(r)({'|'.join(COMMANDS)})]}} in",
    ]
    for name, flags, words in every:
        specs = [_zsh_flag(flag, each) for flag in flags for each in flag.names]
        described = " ".join(f'{word}\\:"{about}"' for word, about in words.items())
        specs.append(f"*:argument:(({described}))" if words else "*:argument: ")
        lines.append(f"    {name or '*'}) _arguments \\")
        lines.append(" \\\n".join(f"      {quote(spec)}" for spec in specs) + ";;")
    return [
        *lines,
        "  esac",
        "}",
        "# Loaded from $fpath, this file is the function's first call.",
        'if [[ $funcstack[1] == _dicehall ]]; then _dicehall "$@"',
        "else compdef _dicehall dicehall; fi",
    ]


def _zsh_flag(flag: Flag, name: str) -> str:
    if not flag.takes_value:
        return f"{name}[{flag.help}]"
    offers = "_files" if flag.takes_file else f"({' '.join(flag.choices)})" if flag.choices else " "
    return f"*{name}{'=' if name.startswith('--') else '+'}[{flag.help}]:value:{offers}"


def _fish(every: list[Command]) -> list[str]:
    lines = ["complete -c dicehall -f"]
    for name, flags, words in every:
        seen = "__fish_seen_subcommand_from"
        when = f"{seen} {name}" if name else f"not {seen} {' '.join(COMMANDS)}"
        start = f"complete -c dicehall -n {quote(when)}"
        for flag in flags:
            names = (f"-l {n[2:]}" if n.startswith("--") else f"-s {n[1:]}" for n in flag.names)
            value = " -rF" if flag.takes_file else " -x" if flag.takes_value else ""
            value += f" -a {quote(' '.join(flag.choices))}" if flag.choices else ""
            lines.append(f"{start} {' '.join(names)}{value} -d {quote(flag.help)}")
        lines += [f"{start} -a {word} -d {quote(about)}" for word, about in words.items()]
    return lines


_SCRIPTS = {"bash": _bash, "zsh": _zsh, "fish": _fish}
