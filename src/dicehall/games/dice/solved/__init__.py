"""Perfect play at Pig and Yahtzee, from tables that `python -m` on `solved.build` makes."""
