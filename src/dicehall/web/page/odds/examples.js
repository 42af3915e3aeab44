// Each is the fields of an address. The first is what an empty page opens with.

/** @type {Record<string, Record<string, string>>} */
export const EXAMPLES = {
  "Three weapons": {
    text: `2d6 + 3  # greatsword
d12 + 3  # greataxe
2d6ro<=2 + 3  # with rerolls`,
  },
  "Ability scores": {
    text: `3d6  # in order
4d6dl1  # drop the lowest
5d6kh3  # best three of five
2d6 + 6  # heroic`,
    view: "at-least",
  },
  "Advantage against a target": {
    text: `d20 + bonus dis vs dc  # disadvantage
d20 + bonus vs dc  # plain
d20 + bonus adv vs dc  # advantage`,
    "@bonus": "5_-2_12",
    "@dc": "15_5_26",
    all: "dc",
  },
  "Successes, by size of pool": {
    text: "count((n)d10 >= target)",
    "@n": "4_1_8",
    "@target": "7_2_10",
    all: "n",
    view: "at-least",
  },
  "Exploding dice": {
    text: "d4!\nd6!\nd8!\nd10!\nd12!",
    view: "at-least",
  },
  "Results in words": {
    text: `lookup(2d6 + stat,
  ..6: "miss",
  7..9: "weak hit",
  10..: "strong hit")`,
    "@stat": "1_-2_4",
    all: "stat",
  },
  "An attack: outcome and damage": {
    text: `dnd_attack(7, ac, 2d6, 4)  # plain
dnd_attack(2, ac, 2d6, 14)  # power attack`,
    "@ac": "15_8_25",
  },
  "One throw, read three ways": {
    text: `let p = (n)d6
count(matched(p))  # largest set
count(straight(p))  # longest run
count(p == 6)  # sixes`,
    "@n": "5_2_12",
    as: "bars",
  },
  "How long a fight lasts": {
    text: `def blow =
  if d20 + 5 >= 14 then d8 + 3 else 0
def rounds(hp) =
  if hp <= 0 then 0
  else 1 + rounds(hp - blow)

rounds(health)  # rounds to win`,
    "@health": "30_5_80",
  },
  "Lands in an opening hand": {
    text: `let cards = deck(d{1:(lands), 0:(60-lands)})
count(draw(7, cards) == 1)  # lands in seven`,
    "@lands": "24_16_30",
  },
  "Keep the best dice": {
    language: "anydice",
    text: "output [highest KEEP of DICEd6]",
    "@KEEP": "3_1_6",
    "@DICE": "4_3_10",
    all: "DICE",
  },
  "A function of a pool": {
    language: "anydice",
    text: `\\ A six counts twice, and a one takes a hit away \\
function: hits in POOL:s {
  result: (POOL >= 5) + (POOL = 6) - (POOL = 1)
}
loop N over {2, 4, 6} {
  output [hits in Nd6] named "[N]d6"
}`,
    view: "at-least",
  },
  "Forty pools": {
    language: "anydice",
    text: `loop N over {1..40} {
  output Nd6 named "[N]d6"
}`,
    view: "at-least",
  },
};
