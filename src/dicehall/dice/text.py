"""Users' text, made safe to show."""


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
