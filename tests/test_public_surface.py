"""What a release has offered stays: these lists may grow, and nothing in them may change.

Seeded dice are pinned in dice/test_seeds.py.
"""

import inspect
import json
import subprocess
import sys

import pytest

import dicehall
from dicehall.casino.games.registry import ATTRACTIONS
from dicehall.cli.completion import commands

NAMES = """D4 D6 D8 D10 D12 D20 D100 PCT Comparison DiceError Die Distribution Interaction
JointDistribution Limits Roll Rules UniformValue WildDie anydice_odds combine compare odds
odds_async parse roll vary"""
SIGNATURES = {
    "roll": "(expression, *, rng=None, rules=None, values=None, limits=None, dialect='dicehall')",
    "parse": "(expression, *, rules=None, values=None, limits=None, dialect='dicehall')",
    "odds": "(expression, *, rules=None, values=None, limits=None, dialect='dicehall', seconds=10)",
    "odds_async": "(expression, *, rules=None, values=None, limits=None, "
    "dialect='dicehall', seconds=10)",
    "anydice_odds": "(text, *, seconds=10)",
    "compare": "(*rolls, rules=None, values=None, limits=None, dialect='dicehall', seconds=10)",
    "vary": "(expression, over, *, rules=None, values=None, limits=None, dialect='dicehall', "
    "seconds=10)",
    "Rules": "(text)",
    "combine": "(function, *rolls)",
    "Die": "(d, *, n=None, keep=None, adj=None)",
    "WildDie": "(d, *, n=None, keep=None, adj=None, whole_pool=True)",
    "UniformValue": "(low, high)",
    "Interaction": "(completekey='tab', stdin=None, stdout=None, *, rng=None)",
}
DIE = """ceil_div(divisor); clamp(low=None, high=None); comment(text); compound(*faces);
count(*faces, failures=()); dh(drop=1); dl(drop=1); double_dice(); explode(*faces);
highest(*others); kh(keep=None); kl(keep=None); label(text); lowest(*others); max; mean; min;
penetrate(*faces); pool(*, rng=None); reroll(*faces, once=False); roll(*, rng=None); stdev;
times(quantity); under(target); vs(target); wild; with_advantage(n=1)"""
DISTRIBUTION = """at_least(total); at_most(total); chance; condition; exact; expression; fields;
interval(probability); items(); markdown(); max; mean; mean_interval; median; min; p(total);
plot(path); quantile(share); rolls; samples; stdev; tail; view(view='exactly', *, style=None)"""
COMPARISON = """get(key, default=None); items(); keys(); markdown(); plot(path); values();
view(view='exactly', *, style=None)"""
JOINT = "exact; items(); markdown(); p(first, second); plot(path); samples; tail"
ROLL = """by_label; capped; comment; expression; from_json(text); goal; hints; margin;
markdown(limit=2000); modifier; natural; result; rolls; success; target; terms; to_json(); total;
verdict"""
LIMITS = "dice sides draws length nesting value steps depth words"
TERM = "notation sides faces label multiplier subtotal dice capped wild name wave order"
ROLLED_DIE = """value kept exploded crit fumble rerolled chain landed cause working score word
counts marked discarded"""
FLAGS = {
    "": """-h --help -p --print -v --verbose --json -i --interactive -e --expected-value -n --count
        --seed --mute --graphics --record --version --no-log --set --sheet --campaign --markdown
        --inline-errors --dialect --share --lan --port --public-url --table --name --webhook""",
    "odds": """-h --help --compare --json --csv --plot --vary --set --sheet --campaign --dialect
        --anydice --view --style --joint --markdown --seconds --browser --port""",
    "translate": "-h --help --dialect --set --sheet --campaign",
    "rules": "-h --help --set --sheet --campaign",
    "log": "-h --help -n --count --since --dice --json --csv --clear --campaign --table",
    "casino": "-h --help --seed --mute --idle --import --no-log",
    "floor": "-h --help --preset --copies --hours --seed --json",
    "audit": "-h --help --rounds --seed --json",
    "doctor": "-h --help --graphics",
    "completion": "-h --help",
}
CHOICES = {
    "--view": "exactly at-least at-most summary",
    "--style": "bars lines",
    "--dialect": "dicehall roll20 foundry avrae",
    "--graphics": "auto kitty sixel blocks",
    "--preset": "quiet busy each full",
}
GAMES = """pig yahtzee luck-bet luck-bet-turbo chuck-a-luck tournament dice-lab ultra craps
blackjack baccarat video-poker three-card-poker war hi-lo roulette big-six slots keno bingo plinko
mines crash scratch horses"""
JSON_KEYS = {
    "--seed 42 --json 2d6r1!![a]+dF vs 3 # b": """expression terms modifier total target goal
        success margin comment notation sides multiplier subtotal dice label faces value kept
        exploded crit fumble rerolled chain result layout by_label a landed working""",
    "--seed 42 --json WildDie(6)+60d6!>1": """expression terms modifier total notation sides
        multiplier subtotal dice value kept exploded crit fumble wild capped result layout cause
        working""",
    "--json d20>=d4;count(2d{1,2}s>0);max(d6,d6)+d2cs>0;d{'a'}": """expression terms modifier
        total rolls result target goal success margin layout target_layout notation sides
        multiplier subtotal dice faces order value kept exploded crit fumble counts marked score
        word working""",
    "--json cyberpunk(1)+(d2)d2+8d6d4": """expression terms modifier total result layout hints
        notation sides multiplier subtotal dice name wave value kept exploded crit fumble""",
    "--seed 1 --json dnd_strike(0,1)": """expression terms modifier total result to_hit critical
        damage phrases layout notation sides multiplier subtotal dice name value kept exploded crit
        fumble""",
    "odds --json ironsworn(n) --vary n=1": """expression exact fields outcome match distribution
        result p min max mean stdev total values n""",
    "odds --json 40d2!": """expression exact min max mean stdev distribution total p capped
        uncapped_mean""",
    "odds --json a:d2,b:d2 --joint a,b": "expression exact joint distribution results p",
    "odds --json d4 vs 4 --compare d6": """expression exact min max mean stdev chance distribution
        total p against wins ties losses""",
    "odds --seconds 0.1 --json 10000d10000/1000000 vs 50 --compare 50": """expression exact min max
        mean stdev chance distribution total p against wins ties losses samples mean_interval
        stdev_interval chance_interval p_interval wins_interval ties_interval losses_interval""",
    "odds --json def@f=lookup(d2,1:1,2:1+f);given@f>1;f": """expression exact condition min max
        mean stdev tail distribution total p""",
    "--campaign a --json hp=3": "notes counters hp initiative round turn",
    "audit slots --json --rounds 10": """game bet strategy exact_return rounds simulated_return
        standard_error ok""",
    "floor --preset quiet --hours 0.01 --json": """seed tables simulated_seconds rounds bets handle
        payouts chips_at_open chips_at_close cash_at_open cash_at_close buy_ins cash_outs costs
        owed profit patrons_known visits tournaments_finished games game""",
}
EXIT_CODES = {
    "-p d6 vs 1": 0,
    "-p d6 vs 7": 1,
    "-v d6 vs 7": 1,
    "--json d6 vs 7": 0,
    "d6 vs 7": 0,
    "-p -n 2 d6 vs 7": 0,
    "-p d6x": 2,
    "": 2,
    "odds d6x": 2,
    "-p d6>=1;d6>=7": 1,
    "-p 6/zero --set zero=0": 2,
    "rules": 0,
    "rules bridge": 2,
    "log": 0,
    "log --since never": 2,
    "audit bridge": 2,
    "floor --hours -1": 2,
    "casino bridge": 2,
    "casino --import missing.conf": 1,
    "casino": 0,
    "casino daily": 0,
}


def command(words):
    argv = [sys.executable, "-m", "dicehall", *words.split()]
    return subprocess.run(argv, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8")


def signature(function):
    parameters = inspect.signature(function).parameters.values()
    return str(inspect.Signature([each.replace(annotation=each.empty) for each in parameters]))


def members(thing):
    found = {name: getattr(thing, name) for name in dir(thing) if not name.startswith("_")}
    return [name + (signature(each) if callable(each) else "") for name, each in found.items()]


def keys_within(value):
    if isinstance(value, dict):
        return set(value) | keys_within(list(value.values()))
    return set().union(*map(keys_within, value)) if isinstance(value, list) else set()


def test_names_and_signatures():
    assert dicehall.__all__ == NAMES.split()
    assert {name: signature(getattr(dicehall, name)) for name in SIGNATURES} == SIGNATURES


def test_members():
    rolled = dicehall.roll("d6")
    for thing, pinned in (
        (dicehall.D6, DIE),
        (dicehall.odds("d6"), DISTRIBUTION),
        (dicehall.compare("d6"), COMPARISON),
        (dicehall.odds("a: d2, b: d2")["a", "b"], JOINT),
        (rolled, ROLL),
    ):
        assert members(thing) == [each.strip() for each in pinned.split(";")]
    assert dicehall.Limits.__match_args__ == tuple(LIMITS.split())
    assert rolled.terms[0]._fields == tuple(TERM.split())
    assert rolled.terms[0].dice[0]._fields == tuple(ROLLED_DIE.split())


def test_errors():
    with pytest.raises(ValueError, match="column 3") as caught:
        dicehall.roll("d6?")
    assert (caught.value.position, caught.value.text) == (2, "d6?")
    assert caught.value.message and caught.value.pointer() == ["d6?", "  ^"]


def test_commands_flags_and_games():
    every = commands()
    flags = {each.name: {name for flag in each.flags for name in flag.names} for each in every}
    assert flags == {name: set(pinned.split()) for name, pinned in FLAGS.items()}
    chosen = [flag for each in every for flag in each.flags if flag.choices]
    assert {flag.names[0]: " ".join(flag.choices) for flag in chosen} == CHOICES
    assert list(ATTRACTIONS) == GAMES.split()


@pytest.mark.parametrize("words", JSON_KEYS)
def test_json_keys(words):
    printed, _ = json.JSONDecoder().raw_decode(command(words).stdout)
    assert keys_within(printed) == set(JSON_KEYS[words].split())


def test_csv_columns():
    heading = command("odds --csv d2").stdout.splitlines()[0]
    assert heading == "expression,total,p,at_least,at_most,exact,p_low,p_high"
    heading = command("odds --csv d2 --view summary").stdout.splitlines()[0]
    assert heading == "name,field,mean,stdev,min,q1,median,q3,max,chance,exact"
    heading = command("odds --csv a:d2,b:d2 --joint a,b").stdout.splitlines()[0]
    assert heading == "a,b,p,exact,p_low,p_high"


@pytest.mark.parametrize("words", EXIT_CODES)
def test_exit_codes(words):
    done = command(words)
    assert done.returncode == EXIT_CODES[words]
    assert "Traceback" not in done.stderr
