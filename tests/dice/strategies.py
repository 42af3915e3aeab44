"""Hypothesis strategies for text in the dice language."""

from hypothesis import assume
from hypothesis import strategies as st

from dicehall.dice import DiceError, parse_text


def joined(*parts):
    return st.tuples(*(st.just(p) if isinstance(p, str) else p for p in parts)).map("".join)


def maybe(strategy):
    return st.one_of(st.just(""), strategy)


def numbers(low, high):
    return st.integers(low, high).map(str)


def points(high):
    return joined(st.sampled_from(["", "=", "<", ">", "<=", ">="]), numbers(0, high))


def terms(most_dice, most_sides):
    point = points(most_sides)
    listed = st.lists(st.integers(-2, 4), min_size=1, max_size=most_sides)
    faces = st.one_of(
        numbers(2, most_sides),
        numbers(1, most_sides),
        st.just("F"),
        listed.map(lambda values: "{" + ",".join(map(str, values)) + "}"),
    )
    keep = joined(st.sampled_from(["kh", "kl", "dh", "dl"]), numbers(0, most_dice))

    def rarely(strategy):
        return st.one_of(st.just(""), st.just(""), st.just(""), strategy)

    notation = joined(
        st.one_of(numbers(0, most_dice), numbers(2, most_dice), st.just("(d3-1)")),
        "d",
        faces,
        rarely(joined("r", point)),
        rarely(joined("ro", point)),
        rarely(joined(st.sampled_from(["min", "max"]), numbers(1, most_sides))),
        maybe(joined(st.sampled_from(["!", "!!", "!p"]), maybe(point))),
        maybe(keep),
        rarely(keep),
        rarely(joined("cs", point, maybe(joined("f", point)))),
    )
    wild = joined(
        "WildDie(",
        numbers(2, most_sides),
        ", n=",
        numbers(0, most_dice - 1),
        maybe(st.just(", whole_pool=False")),
        ")",
        maybe(joined(st.sampled_from([".kh(", ".kl(", ".dh(", ".dl("]), numbers(0, 3), ")")),
        rarely(joined('.count("', point, '")')),
    )
    return st.one_of(notation, notation, notation, wild)


def expressions(leaves, most_leaves):
    def grow(inner):
        return st.one_of(
            joined(inner, st.sampled_from(["+", "-", "*", "/", " + ", ", "]), inner),
            joined("(", inner, ")", st.sampled_from(["*", "/", "-"]), "(", inner, ")"),
            joined("-", inner),
            joined(st.sampled_from(["min(", "max("]), inner, ",", inner, ")"),
            joined(st.sampled_from(["abs(", "ceil(", "floor("]), inner, ")"),
            joined("ceil((", inner, ")/", numbers(1, 4), ")"),
        )

    return st.recursive(st.one_of(leaves, leaves, numbers(0, 9)), grow, max_leaves=most_leaves)


def valid(text):
    """Parse, or discard the example."""
    try:
        return parse_text(text)
    except DiceError:
        assume(False)
