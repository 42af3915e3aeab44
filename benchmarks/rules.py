"""The exact odds of rules beside icepool, and the built-in games at the sizes that people play."""

import subprocess
import sys
from math import prod
from pathlib import Path
from time import process_time


def sixes_and_ones(ip):
    counts = 100 @ ip.d6.map(lambda face: ip.Vector([face == 6, face == 1]))
    return counts.map(lambda sixes, ones: sixes * (ones < 10), star=True).mean()


def ore(ip):
    best = ip.d10.pool(40).largest_count_and_outcome()
    best = best.map(lambda width, height: (width, height) if width > 1 else (0, 0), star=True)
    return best.marginals[0].mean() + best.marginals[1].mean()


def vampire(ip):
    regular = 25 @ ip.d10.map(lambda face: ip.Vector([face >= 6, face == 10]))
    hunger = 5 @ ip.d10.map(lambda face: ip.Vector([face >= 6, face == 10, face == 1]))

    def test(regular, hunger):
        pairs = (regular[1] + hunger[1]) // 2
        successes = regular[0] + hunger[0] + 2 * pairs
        if successes < 10:
            return "bestial failure" if hunger[2] else "failure", successes
        return "success" if not pairs else "messy critical" if hunger[1] else "critical", successes

    result = ip.map(test, regular, hunger)
    return result.marginals[0].probability("messy critical") + result.marginals[1].mean()


def risk(ip):
    def best(dice, pairs):
        return ip.d6.pool(dice).highest(pairs)

    wins = {
        (a, d): best(a, min(a, d)).sort_pair(">", best(d, min(a, d))).size()
        for a in (1, 2, 3)
        for d in (1, 2)
    }

    def clash(attackers, defenders):
        if not attackers or not defenders:
            return attackers, defenders
        pairs = min(attackers, defenders, 2)
        won = wins[min(attackers, 3), min(defenders, 2)]
        return won.map(lambda won: (attackers - pairs + won, defenders - won))

    end = ip.Die([(40, 40)]).map(clash, star=True, repeat="inf")
    return (end.marginals[0] > 0).mean() + end.map(sum, star=False).mean()


def warhammer(ip):
    one = ((ip.d6 >= 3) & (ip.d6 >= 4) & (ip.d6 < 5)).if_else(ip.d6, 0)
    return (200 @ one).mean()


# Each rule, the same in icepool, and a figure of ours that should equal icepool's.
RULES = {
    "let p = 100d6; count(p == 6) * (count(p == 1) < 10)": (sixes_and_ones, lambda o: o.mean),
    "ore(40)": (ore, lambda o: o["width"].mean + o["height"].mean),
    "count(straight(30d12))": (
        lambda ip: ip.d12.pool(30).largest_straight().mean(),
        lambda o: o.mean,
    ),
    "highest(without(12d6, 12d6))": (
        lambda ip: (ip.d6.pool(12) - ip.d6.pool(12)).highest(1).sum().mean(),
        lambda o: o.mean,
    ),
    "vampire(30, 5, 10)": (
        vampire,
        lambda o: o["outcome"].p("messy critical") + o["successes"].mean,
    ),
    "risk(40, 40)": (risk, lambda o: o["winner"].p("attacker") + o["armies"].mean),
    "warhammer(200, 3, 4, 5, d6)": (warhammer, lambda o: o.mean),
}
AS_PLAYED = (
    *("dnd_attack(9, 17, 2d6ro<3 + 5d6, 5, advantage=1)", "dnd_save(3, 17, 20d6)", "death_saves()"),
    *("pf2e(14, 25)", "pbta(2)", "blades(6)", "ironsworn(3)", "daggerheart(3, 15)"),
    *("vampire(12, 4, 5)", "shadowrun(20)", "cthulhu(65, bonus=2)", "savage(12, 2)"),
    *("cyberpunk(14)", "year_zero(5, 4, 3, push=1)", "genesys(3, 2, 3, 1, 2, 2)", "ore(10)"),
    *("risk(15, 12)", "warhammer(40, 3, 4, 4, d3)", "dnd_strike(7, 2d6, 4)"),
)


def time_one(engine, text):
    """Runs in a fresh process, so that every cache is cold. Imports are not timed."""
    if engine == "icepool":
        import icepool

        sys.setrecursionlimit(5000)
        start = process_time()
        figure = RULES[text][0](icepool)
    else:
        import dicehall.chance.answers
        import dicehall.chance.rules.results
        import dicehall.dice.syntax.reader
        import dicehall.library.distribution  # noqa: F401
        from dicehall import odds

        start = process_time()
        found = odds(text)
        figure = RULES[text][1](found) if text in RULES else 0
        assert found.exact
    print(process_time() - start, float(figure))


def fresh(engine, text):
    """The best of three."""
    command = [sys.executable, "-c", f"import rules; rules.time_one({engine!r}, {text!r})"]
    runs = [subprocess.check_output(command, cwd=Path(__file__).parent) for _ in range(3)]
    return min(tuple(map(float, printed.split())) for printed in runs)


def against_icepool():
    ratios = []
    for text in RULES:
        (ours, our_figure), (theirs, their_figure) = fresh("dicehall", text), fresh("icepool", text)
        assert abs(our_figure - their_figure) < 1e-9, text
        ratios.append(theirs / ours)
        print(f"{text:<54}{ours * 1e3:>7.1f} ms{theirs * 1e3:>7.0f} ms{ratios[-1]:>7.1f}x")
    print(f"geometric mean: {prod(ratios) ** (1 / len(ratios)):.1f}x")


def as_played():
    for text in AS_PLAYED:
        print(f"{text:<54}{fresh('dicehall', text)[0] * 1e3:>7.1f} ms")


if __name__ == "__main__":
    for part in sys.argv[1:] or ("against_icepool", "as_played"):
        globals()[part]()
