"""The dice tables: a folder for each game, beside what they share."""
