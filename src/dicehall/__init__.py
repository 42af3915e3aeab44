"""Dice: notation, exact odds, an arena and a casino."""
