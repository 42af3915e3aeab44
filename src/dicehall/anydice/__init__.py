"""AnyDice's language: its syntax, values and scope. The mathematics is in `chance`."""
