"""Output that has nowhere to go, and what Windows does differently."""

import errno
import io
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from dicehall.casino.screens import piped
from dicehall.cli import casino, doctor, main, messages, roll
from dicehall.cli.sheets import own_rules_path
from dicehall.storage.database import data_folder


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize(
    ("words", "code", "out"),
    [("-p 6d1>1", 0, "6\n"), ("-p d6x", 2, ""), ("--nonsense", 2, ""), ("-i 6d1>1", 0, "6 (succ")],
)
def test_a_full_standard_error_changes_no_result_and_no_exit_code(words, code, out):
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-E", "-m", "dicehall", *words.split()]
        done = subprocess.run(command, input="", stdout=subprocess.PIPE, stderr=full, text=True)
    assert done.returncode == code and out in done.stdout


@pytest.mark.parametrize(
    ("platform", "file", "is_quiet"),
    [("win32", None, True), ("win32", "a?b", False), ("linux", None, False)],
)
def test_windows_calls_a_closed_pipe_an_invalid_argument(
    monkeypatch, capfd, platform, file, is_quiet
):
    def fail(_):
        raise OSError(errno.EINVAL, os.strerror(errno.EINVAL), file)

    monkeypatch.setattr(messages, "sys", SimpleNamespace(platform=platform, stderr=sys.stderr))
    monkeypatch.setattr(main, "discard", lambda stream: None)
    monkeypatch.setattr(roll, "main", fail)
    monkeypatch.setattr(piped, "run_piped", fail)
    assert (main.main(["d6"]), casino._run_piped(None)) == ((0, 0) if is_quiet else (2, 1))
    assert (capfd.readouterr().err == "") == is_quiet


def test_on_windows_the_piped_casino_writes_through_pythons_console_file(monkeypatch, capfd):
    console = io.BytesIO()
    stdout = io.TextIOWrapper(io.BufferedWriter(console), "utf-8")
    monkeypatch.setattr(piped, "sys", SimpleNamespace(platform="win32", stdout=stdout))
    piped._Pipes().show("♠ ─")
    assert (console.getvalue().decode(), capfd.readouterr().out) == ("♠ ─\n\n", "")


def run_with(*arguments, **streams):
    environment = {
        k: v for k, v in os.environ.items() if k not in ("PYTHONUTF8", "PYTHONIOENCODING")
    }
    command = [sys.executable, "-m", "dicehall", *arguments]
    return subprocess.run(command, env=environment, timeout=120, **streams)


@pytest.mark.parametrize("arguments", [["3d6"], ["casino"], ["doctor"]])
def test_the_null_device_is_no_terminal(arguments):
    assert run_with(*arguments, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL).returncode == 0


def test_piped_output_is_utf_8():
    done = run_with("-v", "d1[火]", capture_output=True)
    assert done.stdout.decode().strip() == "d1[火] (1) = 1"
    assert "火" in run_with("-p", "火", capture_output=True).stderr.decode()


def test_every_folder_of_the_users_is_the_tests_own(private_home, monkeypatch):
    for name in ("XDG_DATA_HOME", "XDG_CONFIG_HOME"):
        monkeypatch.delenv(name)
    assert data_folder().is_relative_to(private_home)
    assert Path(own_rules_path()).is_relative_to(private_home)


def test_quotes_that_the_shell_kept_get_a_hint(run):
    # As cmd splits and passes on: dicehall -v 'vampire(7, 2, 3)'
    code, out, err = run("-p", "'vampire(7,", "2,", "3)'")
    assert (code, out.strip()) == (0, "vampire(7, 2, 3)")
    assert err.strip().endswith("in cmd write double ones")
    assert "in cmd write double ones" in run("-p", "'d20+5'", "vs", "15")[2]
    assert run("-p", "'a wolf'")[2] == ""


@pytest.mark.parametrize("platform", ["win32", "linux"])
@pytest.mark.parametrize(
    "words",
    ["-v 'd20+5", "odds 'dnd_attack(7, ac, 2d6, 4)' --vary ac=12..18"],
)
def test_on_windows_a_refusal_names_the_kept_quotes(run, monkeypatch, platform, words):
    # The first is what cmd leaves of: -v 'd20+5 >= 15'
    monkeypatch.setattr(messages, "sys", SimpleNamespace(platform=platform, stderr=sys.stderr))
    code, _, err = run(*words.split())
    assert code == 2 and ("put the roll in double ones" in err) == (platform == "win32")
    assert "double ones" not in run("-p", "d6x").err


def test_the_doctor_does_not_advise_what_is_done(monkeypatch):
    monkeypatch.setenv("COLORTERM", "truecolor")
    finding = doctor._colours("256", "xterm")
    assert "COLORTERM" not in finding.remedy
    assert "does not say" not in finding.reason
