"""Users' text: what in it is only layout, and how to show it safely."""

# A line of a pasted list or table that holds nothing.
RULE_OR_FENCE = r"[-=_*–—:|+\s]{3,}|\s*```\w*\s*"


def printable(text: str) -> str:
    """Replace what a terminal would act on (escapes, line ends, bidi overrides) with a mark."""
    if text.isprintable():
        return text
    return "".join(_shown(char) for char in text)


def _shown(char: str) -> str:
    # The joiners hold emoji sequences and some scripts together.
    if char.isprintable() or char in "\u200c\u200d":
        return char
    return " " if char.isspace() else "\ufffd"


def display_width(text: str) -> int:
    """How many terminal cells printable text takes."""
    if text.isascii():
        return len(text)
    import unicodedata

    return sum(
        2 if unicodedata.east_asian_width(char) in "WF" else 1
        for char in text
        if unicodedata.category(char) not in ("Mn", "Me", "Cf")
    )
