"""Rules at Dice Lab."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from dicehall.cli.sheets import own_rules_path
from tests.casino.screens.driver import Driver

RULES = [
    "dnd_attack(7, 15, 2d6, 4)",
    "genesys(2, 1, 2)",
    "cthulhu(60)",
    "6x 4d6dl1",
    "d20+5 vs d20; d6 vs 3; (d6 > 3); pbta(1)",
    '"{d100} 龍, and {d6} with very long spears and shields and so on"',
    '30d{"龍", ""}',
    '""',
    "a: (b: 999999999999999999, c: -5), a_very_long_name_for_a_field_indeed: 1 == 1",
]


def run(line, **options):
    return Driver("dice-lab", **options).type(line).press("enter")


@pytest.mark.parametrize("size", [(80, 24), (100, 32), (160, 48)])
def test_every_kind_of_result_fits_when_rolled_and_when_simulated(size):
    driver = Driver("dice-lab", size=size)
    for line in (*RULES, *(f"sim {rule} 30" for rule in RULES)):
        driver.type(line).press("enter")
        assert (driver.page.line.text, driver.frame().cut) == ("", []), line
        assert "%" in driver.text and "odds…" not in driver.text, line


def test_words_are_simulated_beside_their_exact_chances():
    rows = re.findall(
        r"(miss|weak hit|strong hit) .* ([\d.]+)% +([\d.]+)%", run("sim pbta(0)").text
    )
    ways = {"miss": 15, "weak hit": 15, "strong hit": 6}
    assert {name: float(exact) for name, _, exact in rows} == {
        name: round(count / 0.36, 2) for name, count in ways.items()
    }
    assert all(abs(float(rolled) - float(exact)) < 2 for _, rolled, exact in rows)


def test_a_rolled_target_has_its_chance():
    assert "succeeds 58.33%" in run("d6 vs d6").text
    assert re.search(r"exact .* succeeds 58.33%", run("sim d6 vs d6 50").text)


def test_fields_beyond_the_window_are_a_key_away():
    driver = run("genesys(1, 1, 1, 1)")
    assert "despairs 4/4" not in driver.text and "despairs 4/4" in driver.press("pagedown").text


def test_faults_are_told_and_the_line_stays():
    driver = run("let x = d1-1; 6/x")
    assert "Column 17: this divides by zero" in driver.text and driver.page.line.text
    text = run("sim let x = d100-1; 60/x").text
    assert "failed: this divides by zero" in text and "no odds: this can divide by zero" in text


def test_tab_throws_a_rule():
    driver = run("sim blades(2) 10").press("tab")
    assert driver.thrown[0].result in ("failure", "partial", "success", "critical")


def test_the_users_own_rules_are_in_reach():
    rules = Path(own_rules_path())
    rules.parent.mkdir(parents=True)
    rules.write_text('def omen = lookup(d1, 1: "a crow, twice")')
    command = [sys.executable, "-m", "dicehall", "casino", "dice-lab"]
    done = subprocess.run(command, input="omen\n", capture_output=True, encoding="utf-8")
    assert "A CROW, TWICE" in done.stdout
