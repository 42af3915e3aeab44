"""The scripts, run by the shells themselves."""

import os
import select
import shutil
import subprocess

import pytest

CASES = [
    ("ca", {"casino"}),
    ("--ver", {"--verbose", "--version"}),
    ("3d6 --graphics k", {"kitty"}),
    ("casino bla", {"blackjack"}),
    ("--seed 4 casino luck", {"luck-bet", "luck-bet-turbo"}),
    ("casino --id", {"--idle"}),
    ("audit luck", {"luck-bet"}),
    ("floor --preset q", {"quiet"}),
    ("odds 3d6 --c", {"--campaign", "--compare", "--csv"}),
    ("completion z", {"zsh"}),
]
BASH = """
source "$1"; read -ra COMP_WORDS <<< "$2"; COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
_dicehall; printf '%s\\n' "${COMPREPLY[@]}"
"""
# Zsh completes only in its line editor, so Tab is pressed and each offer is written down.
ZSH = """
autoload -U compinit; compinit -uD; source script
compadd() {
  if [[ ${@[(I)-[OAD]]} == 0 ]]; then local -a found; builtin compadd -O found "$@"
    print -l -- $found >> offers; fi
  builtin compadd "$@"
}
"""


def bash(folder, line):
    return output(["bash", "-c", BASH, "-", "./script", line], folder)


def fish(folder, line):
    offers = output(["fish", "-c", "source script; complete -C $argv[1]", line], folder)
    return [offer.split("\t")[0] for offer in offers]


def zsh(folder, line):
    import pty

    (folder / ".zshrc").write_text(ZSH)
    (folder / "offers").write_text("")
    ours, theirs = pty.openpty()
    environment = os.environ | {"ZDOTDIR": str(folder), "TERM": "xterm"}
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    with subprocess.Popen(
        ["zsh", "-di"], cwd=folder, env=environment, start_new_session=True, **streams
    ) as shell:
        seen = b""
        # Bracketed paste is switched on once the line editor is reading.
        while b"\x1b[?2004h" not in seen:
            assert select.select([ours], [], [], 60)[0], seen
            seen += os.read(ours, 4096)
        os.write(ours, f"{line}\t\x15exit\n".encode())
        while shell.poll() is None:
            if select.select([ours], [], [], 0.05)[0]:
                os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)
    return (folder / "offers").read_text().split()


def output(command, folder):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
    assert done.stderr == ""
    return done.stdout.splitlines()


@pytest.mark.parametrize("shell", [bash, zsh, fish])
def test_a_shell_completes_commands_flags_values_and_games(shell, run, tmp_path):
    if not shutil.which(shell.__name__):
        pytest.skip(f"{shell.__name__} is not installed")
    (tmp_path / "script").write_text(run("completion", shell.__name__).out)
    for typed, expected in CASES:
        assert set(shell(tmp_path, f"dicehall {typed}")) == expected, typed


def test_an_unknown_shell_is_refused_with_the_known_ones(run):
    refused = run("completion", "csh")
    assert refused.code == 2
    assert "bash, zsh, fish" in refused.err
