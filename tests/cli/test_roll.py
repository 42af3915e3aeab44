import json
import subprocess
import sys

import pytest

COMMAND = [sys.executable, "-m", "dicehall"]


@pytest.mark.parametrize(
    ("words", "code", "out"),
    [
        ("--seed 42 3d6", 0, "8\n"),
        ("3d6 --print --seed=42", 0, "8\n"),
        ("--seed 42 3*D6 + 2", 0, "10\n"),
        ("--seed 42 -d6", 0, "-6\n"),
        ("--seed 42 d6 -1d6 - 1", 0, "4\n"),
        ("--seed 42 -- -3", 0, "-3\n"),
        ("--seed -42 3d6", 0, "8\n"),
        ("-p d6 --seed 42 vs 6", 0, "6\n"),
        ("-p d6 vs 7 --seed 42", 1, "6\n"),
        ("-v d6 vs 7 --seed 42", 1, "d6 (6) = 6 vs 7: failure by 1\n"),
        ("d6 vs 7 --seed 42", 0, "6\n"),
        ("-p -n 1 d6 vs 7 --seed 42", 1, "6\n"),
        ("-pn 3 d6 vs 7 --seed 42", 0, "6\n1\n1\n"),
        ("-n2 d6 --seed 42", 0, "6\n1\n"),
        ("-e 4d6kh3", 0, "range 3 to 18, mean 12.2446, stdev 2.8468\n"),
    ],
)
def test_output_and_exit_code(run, words, code, out):
    assert run(*words.split()) == (code, out, "")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("", "give an expression"),
        ("-n 0 d6", "from 1 up"),
        ("-n", "expected one argument"),
        ("-p --json d6", "not allowed with"),
        ("--verb d6", "unrecognized"),
        ("-x d6", "unrecognized"),
        ("-n 2 d6 --record x.gif", "one roll"),
        ("-p 4d6x", "(--dialect foundry) write 4d6!\n  4d6x\n     ^\n"),
    ],
)
def test_bad_input_exits_2_and_names_the_cause(run, words, cause):
    code, out, err = run(*words.split())
    assert (code, out) == (2, "")
    assert cause in err


def test_the_seed_may_come_from_the_environment(run, monkeypatch):
    monkeypatch.setenv("DICE_SEED", "42")
    assert run("3d6").out == "8\n"


def test_a_hint_or_a_cap_goes_to_standard_error_once(run):
    assert run("-n", "3", "6d6>4").err.count("6d6cs>=4") == 1
    assert run("-n", "9", "d100!>1", "--seed", "1").err.count("cap") == 1


def test_json_has_the_keys_that_scripts_use(run):
    code, out, _ = run("--json", "--seed", "42", "2d20kh1+3", "vs", "15")
    die = {"exploded": False, "crit": False, "fumble": False}
    assert code == 0
    assert json.loads(out) == {
        "expression": "2d20kh1+3 vs 15",
        "terms": [
            {
                "notation": "2d20kh1",
                "sides": 20,
                "multiplier": 1,
                "subtotal": 4,
                "dice": [{"value": 4, "kept": True, **die}, {"value": 1, "kept": False, **die}],
            }
        ],
        "modifier": 3,
        "total": 7,
        "target": 15,
        "goal": "over",
        "success": False,
        "margin": -8,
        "result": 7,
        "layout": ["2d20kh1 ", 0, " + 3 = "],
    }


def test_json_adds_keys_only_where_they_apply(run):
    roll = json.loads(run("--json", "--seed", "42", "d6r1!![fire] - dF # why").out)
    fire, fate = roll["terms"]
    assert " ".join(roll) == "expression terms modifier total comment result by_label layout"
    assert fire["label"] == "fire"
    assert (fire["dice"][0]["chain"], fire["dice"][0]["rerolled"]) == ([6, 6, 3], [1, 1])
    assert (fate["faces"], fate["sides"], fate["multiplier"]) == ([-1, 0, 1], 3, -1)


LIST = "# attack\nd6 × 2\n\n  2d6[é] vs 99  \n"


@pytest.mark.parametrize(
    "saved",
    [
        *(LIST.encode(e) for e in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")),
        *(LIST.replace("\n", end).encode("cp1252") for end in ("\r\n", "\r")),
        LIST.rstrip().encode("utf-32"),
        LIST.replace("d6 × 2", '"d6 × 2"').encode() + b"\x1a",
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(run, saved):
    expected = "d6 (6) * 2 = 12\n2d6[é] (1, 1) = 2 vs 99: failure by 97\n"
    assert run("-v", "-", "--seed", "42", stdin=saved) == (0, expected, "")


def test_a_bad_line_is_reported_and_the_rest_are_rolled(run):
    code, out, err = run("-", "--seed", "42", stdin=b"d6\nd6x\n" + b"1" * 50_000 + b"\nd6\n")
    assert (code, out) == (2, "6\n1\n")
    assert "line 2, column 3" in err
    assert "line 3, column 2001: too long" in err


def test_each_line_is_answered_before_the_next_is_sent():
    with subprocess.Popen([*COMMAND, "-"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as bot:
        for line in (b"7\n", b"12\n"):
            bot.stdin.write(line)
            bot.stdin.flush()
            assert bot.stdout.readline().splitlines() == line.splitlines()


def test_a_closed_pipe_ends_quietly():
    endless = [*COMMAND, "-n", "999999999999", "d6"]
    with subprocess.Popen(endless, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_the_prompt_runs_from_the_command_line():
    done = subprocess.run(
        [*COMMAND, "-i", "--seed", "42"], input="3*D6\nexit\n", capture_output=True, text=True
    )
    assert (done.returncode, done.stdout.splitlines()[1]) == (0, "[dice] 8")


def test_printing_a_roll_imports_only_the_standard_library():
    code = (
        "import sys; before = set(sys.modules); from dicehall.cli.main import main;"
        "main(['-p', '3d6']); loaded = {name.split('.')[0] for name in set(sys.modules) - before};"
        "print(*loaded - sys.stdlib_module_names)"
    )
    out = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert out.splitlines()[-1] == "dicehall"
