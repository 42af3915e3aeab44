"""Where a seed comes from, and what its text means."""

import os

Seed = int | str


def read_seed(text: str) -> Seed:
    """Text that spells an integer is that integer; any other text is itself."""
    digits = text.strip()
    unsigned = digits[1:] if digits[:1] in ("+", "-") else digits
    # Past 4,000 digits Python refuses the conversion.
    if unsigned.isdecimal() and len(unsigned) <= 4000:
        return int(digits)
    # Undecodable bytes in an argument arrive as lone surrogates, which Random cannot hash.
    return text.encode("utf-8", "backslashreplace").decode()


def chosen_seed(flag: str | None) -> Seed | None:
    """The seed from `--seed`, else from DICE_SEED, else None."""
    text = flag if flag is not None else os.environ.get("DICE_SEED") or None
    return None if text is None else read_seed(text)
