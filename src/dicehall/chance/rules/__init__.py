"""Exact odds for trees with names, choices and pools."""

from dicehall.packages import naming_what_is_lacking

# Whichever module here is imported first, it is this that finds FLINT missing.
with naming_what_is_lacking():
    import flint  # noqa: F401
