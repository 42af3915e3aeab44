"""The questions of tests/rules/questions.jsonl, each put to icepool as its documentation would.

A function gives a Die, or just the mean where the results have no end.
"""

from collections import Counter
from functools import cache
from itertools import combinations, product

import icepool
from icepool import Deck, Die, Pool, Reroll, Vector, d, d6, d8, d10, d20, multiset_function


def fold(step, start, finish=lambda state: state, order=0):
    """An evaluator whose `step` takes a state, a face and each pool's count of it."""

    class Fold(icepool.MultisetEvaluator):
        def initial_state(self, wanted, *_):
            if order and wanted != order:
                raise icepool.UnsupportedOrder
            return start

        def next_state(self, state, _, face, *counts):
            return step(state, face, *counts)

        def final_outcome(self, state, *_):
            return finish(state)

    return Fold()


def score():
    return d6.highest(4, 3)


def attack(bonus, ac, weapon, plus):
    def damage(natural):
        if natural == 20:
            return 2 @ weapon + plus
        return weapon + plus if natural > 1 and natural + bonus >= ac else 0

    return d20.map(damage)


def pairs_won():
    def step(state, _, a, b):
        ours, theirs, lead = state
        return ours + min(b, max(lead, 0)), theirs + min(a, max(-lead, 0)), lead + a - b

    return fold(step, (0, 0, 0), lambda state: state[:2], order=-1)


def parts_of(dice):
    return {part for size in range(len(dice) + 1) for part in combinations(dice, size)}


def best_of(dice):
    return max(dice, key=Die.mean)


def best_six_of_twelve():
    return (3 @ d6).highest(12, 6)


def unfair_party():
    player = score().pool(6)[1, ..., 1].expand()
    party = icepool.reduce(lambda a, b: (max(a[0], b[0]), min(a[1], b[1])), [player] * 5)
    return party.map(lambda worst, best: worst > best)


def snake_draft():
    return score().pool(24)[[24 - place in (1, 8, 9, 16, 17, 24) for place in range(24)]].sum()


def matching_sets():
    return d10.pool(10).all_counts(filter=2).map(lambda s: "".join(f"{n} " for n in s), star=False)


def blades():
    def outcome(sixes, highs):
        return ("partial" if highs else "failure", "success", "critical")[min(sixes, 2)]

    return (4 @ d6.map(lambda face: Vector([face == 6, face >= 4]))).map(outcome)


def set_or_run():
    def step(state, face, count):
        best, run = state[0], state[1] + 1 if count else 0
        return max(best, face * count, sum(range(face - run + 1, face + 1)) * (run >= 3)), run

    return fold(step, (0, 0), lambda state: state[0], order=1)(d10.pool(10))


def recipe():
    needs = {1: 1, 2: 2, 3: 1, 4: 2, 5: 3}

    def step(lacking, card, count):
        if card == 6:
            return lacking - count
        return lacking + max(0, needs.get(card, 0) - count) * (99 if card < 3 else 1)

    hand = Deck({1: 3, 2: 8, 3: 2, 4: 3, 5: 3, 6: 7, 0: 113}).deal(35)
    return fold(step, 0, lambda lacking: lacking <= 1)(hand)


def sorted_pairs():
    return pairs_won()(d10.pool(5), d10.pool(5)).map(lambda ours, theirs: ours - theirs)


def rethrow_singles():
    def again(counts):
        kept = Vector([count * (count > 1) for count in counts])
        return (kept + counts.count(1) @ icepool.one_hot(6)).map(max, star=False)

    return d6.pool(9).all_counts(filter=0).map(again, star=False)


def risk_throw():
    return pairs_won()(d6.pool(3), d6.pool(2)).marginals[0]


def spend_pips():
    def step(state, face, count):
        raised = count if face >= 5 else min(count, state[1] // (5 - face))
        return state[0] + raised, state[1] - raised * max(0, 5 - face)

    return fold(step, (0, 3), lambda state: state[0], order=-1)(d6.pool(10))


def threes():
    games = [Die([0])]

    def play(dice):
        options = [games[len(dice) - k] + sum(dice[:k]) for k in range(1, len(dice) + 1)]
        return min(options, key=Die.mean)

    for dice in range(1, 6):
        games.append(icepool.map(play, Die([0, 1, 2, 4, 5, 6]).pool(dice), star=False))
    return games[5]


def rolling_high():
    counts = 17 @ d20.map(lambda face: Vector([face >= 15, face <= 9]))
    return counts.reroll(lambda high, low: high < 10, depth="inf").marginals[1] <= 4


def attrition():
    won = pairs_won()

    def clash(a, b):
        if not a or not b:
            return a, b
        return won(d6.pool(a), d6.pool(b)).map(lambda x, y: (a - y, b - x) if x or y else Reroll)

    return Die([(4, 3)]).map(clash, repeat="inf").map(lambda a, b: "a" if a else "b")


def hurt_dice():
    def step(state, face, action, push, hurt):
        return state if hurt or not action + push else (face, +(action + push > 1), state[2] + push)

    said = fold(step, (0, 0, 0), lambda state: " ".join(map(str, state)), order=1)
    return said(d6.pool(3), d6.pool(2), d6.pool(4))


def with_jokers():
    return Deck(dict.fromkeys(range(1, 14), 4) | {14: 2})


def two_cards():
    return with_jokers().deal(2).sum()


def two_hands():
    only_first = multiset_function(lambda hands: (hands[0].unique() - hands[1]).size())
    return only_first(with_jokers().deal((5, 4)))


def biased_walk():
    return Die([0]).map(lambda x: x if abs(x) >= 2 else x + Die([-1, 1, 1]), repeat="inf")


def two_heads():
    return Die([2]).mean_time_to_absorb(lambda n: n and n - Die([0, 1]))


def brawl():
    def result(a, b):
        if a[0] < b[-1]:
            a, b = sorted([*a[1:], b[-1]]), sorted([*b[:-1], a[0]])
        lead = sum(x >= b[-1] for x in a) - sum(x >= a[-1] for x in b)
        return lead or (a[::-1] > b[::-1]) - (a[::-1] < b[::-1])

    return icepool.map(result, d6.pool(4), d6.pool(4))


def risus():
    def clash(a, b):
        return (a @ d6 - b @ d6).map(lambda x: (a - (x < 0), b - (x > 0))) if a and b else (a, b)

    return Die([(4, 5)]).map(clash, repeat="inf").map(lambda a, b: "win" if a else "lose")


def attack_dice():
    return icepool.highest(0, 2 @ Die([0, 0, 0, 1, 1, 2]) + 2 @ Die([0, 0, 0, 0, 1, 1]))


def full_attack():
    def swing(bonus):
        def hits(n):
            return n == 20 or (n > 1 and n + bonus >= 17)

        threat = d20.map(hits).if_else(d8 + 4, 0)
        return d20.map(lambda n: d8 + 4 + d6 + (threat if n >= 19 else 0) if hits(n) else 0)

    return swing(11) + swing(6) + swing(1)


def keep_largest(held):
    return held if held == 5 else Pool([1] * held + [d6] * (5 - held)).largest_count()


def three_throws():
    return Die([0]).map(keep_largest, repeat=3)


def one_reroll():
    def play(dice):
        return best_of(sum(kept) + (3 - len(kept)) @ d6 >= 14 for kept in parts_of(dice))

    return icepool.map(play, d6.pool(3), star=False)


def damage_of_a_hit():
    return attack(5, 15, d8, 3).reroll([0], depth="inf")


def attacks_to_kill():
    damage = attack(5, 15, d8, 3)
    return Die([30]).mean_time_to_absorb(lambda hp: (hp - damage).clip(0))


def every_face():
    return Die([0]).mean_time_to_absorb(lambda seen: seen + (d20 > seen))


def pass_line():
    def first(point):
        if point in (2, 3, 7, 11, 12):
            return point in (7, 11)
        return (2 @ d6).map(lambda total: total == point if total in (7, point) else Reroll)

    return (2 @ d6).map(first)


def until_100():
    return Die([False]).mean_time_to_absorb(lambda done: done or d(100) == 100)


def exchange():
    ours, theirs = attack(5, 14, d8, 3), attack(4, 16, d6, 2)

    def blows(a, b):
        if not a or not b:
            return a, b
        return ours.map(
            lambda x: (1, 0) if x >= b else theirs.map(lambda y: (max(0, a - y), b - x))
        )

    return blows


def duel():
    return (
        Die([(20, 25)]).map(exchange(), repeat="inf").map(lambda a, b: "first" if a else "second")
    )


def five_alike():
    @cache
    def throw(held, left):
        def play(dice):
            if left == 1:
                return len(set(dice)) == 1
            return best_of(throw(kept, left - 1) for kept in parts_of(dice))

        return icepool.map(play, Pool([*held, *[d6] * (5 - len(held))]), star=False)

    return throw((), 3)


def pay_to_rethrow():
    stops = [Die([0]).map(lambda _, n=n: d6.reroll(range(n), depth="inf")) for n in range(1, 7)]
    return max(die.mean() - 6 / len(die) + 1 for die in stops)


def full_house():
    hand = Deck(range(1, 14), times=4).deal(5)
    return hand.all_counts().map(lambda counts: counts == (3, 2), star=False)


def over_a_d4():
    return d(4).map(lambda n: d6.reroll(range(n + 1), depth="inf"))


def double_tens():
    return 8 @ d10.map(lambda face: (face >= 7) + (face == 10))


def best_of_twelve_characters():
    return (6 @ (3 @ d6)).highest(12)


def better_in_every_score():
    def step(lead, _, a, b):
        return -1 if lead < 0 else max(-1, lead + a - b)

    return fold(step, 0, lambda lead: lead >= 0, order=-1)(score().pool(6), score().pool(6))


def party_spread():
    return ((score() - 10) // 2).highest(6, 2).pool(5)[-1, ..., 1].sum()


def pairs_in_ten():
    return (d10.pool(10) // 2).size()


def mixed_sets():
    return icepool.standard_pool([12, 12, 12, 10, 10, 8]).largest_count()


def sets_by_size():
    return (
        d6.pool(9)
        .all_counts(filter=2)
        .map(lambda s: sum(3 ** (min(n, 6) - 2) for n in s), star=False)
    )


def cortex():
    return Pool([d(sides).map({1: 0}) for sides in (12, 10, 8, 8, 6)]).highest(2).sum()


def suits_and_jokers():
    counts = 9 @ d6.map(lambda face: Vector([face == n for n in range(1, 6)]))
    return counts.map(lambda counts: max(counts[:4]) + counts[4], star=False)


def face_to_face():
    def step(left, face, a, b):
        return 0 if b and face <= 10 else left + a * (face <= 12)

    return fold(step, 0, order=1)(d20.pool(3), d20.pool(2))


def ironsworn_reroll():
    def hits(action, *challenge):
        return sum(min(action + 2, 10) > die for die in challenge)

    def play(*dice):
        return best_of(
            icepool.map(hits, *kept) for kept in product(*zip(dice, (d6, d10, d10), strict=True))
        )

    return icepool.map(play, d6, d10, d10)


def ties_thrown_again():
    won = pairs_won()

    def game(net, dice):
        if not dice:
            return net, 0
        return won(d8.pool(dice), d8.pool(dice)).map(lambda x, y: (net + x - y, dice - x - y))

    return abs(Die([(0, 5)]).map(game, repeat="inf").marginals[0])


def roll_and_keep():
    return d10.explode(depth=40).highest(6, 3)


def cancelled_dice():
    def step(best, face, action, danger):
        return best if action <= danger else face + (action - danger - 1) * (face == 6)

    return fold(step, 0, order=1)(d6.pool(11), d6.pool(11))


def large_battle():
    return pairs_won()(d6.pool(12), d6.pool(11)).map(lambda ours, theirs: ours - theirs)


def stress_cancels():
    def step(state, _, action, stress):
        left, waiting = state
        return left + max(0, action - waiting - stress), max(0, waiting + stress - action)

    return fold(step, (0, 0), lambda state: state[0], order=-1)(d6.pool(5), d6.pool(3))


def wanted_numbers():
    return (icepool.standard_pool([4, 6, 8, 8]) & [2, 4, 5, 7]).size()


def green_and_red():
    def step(state, _, green, red):
        room = 2 - sum(state)
        return state[0] + min(room, max(0, green - red)), state[1] + min(room, max(0, red - green))

    pool = icepool.standard_pool([12, 10, 8, 6, 4])
    return fold(step, (0, 0), lambda state: state[0], order=-1)(pool, pool)


def rounds_of_a_duel():
    return Die([(20, 25)]).mean_time_to_absorb(exchange())


def throws_to_five_alike():
    return Die([0]).mean_time_to_absorb(keep_largest)


def snakes_and_ladders():
    jumps = {4: 14, 9: 31, 16: 6, 28: 84, 47: 26, 62: 19, 87: 24, 98: 78}

    def move(square):
        return (square + d6).map(lambda to: square if to > 100 else jumps.get(to, to))

    return Die([0]).mean_time_to_absorb(move)


def pontoon():
    @cache
    def hand(total):
        return (
            Die([0]) if total > 21 else best_of([Die([total]), d10.map(lambda x: hand(total + x))])
        )

    return hand(0)


def unmatched_total():
    def step(state, face, count):
        return state + face * (count == 1)

    return fold(step, 0)(d(12).pool(12))


def two_pairs():
    cards = Counter(dict.fromkeys(range(1, 14), 4))
    return Deck(cards).deal(7).keep_counts(">=", 2).unique().size() >= 2
