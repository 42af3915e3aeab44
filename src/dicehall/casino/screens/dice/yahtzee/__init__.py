"""Yahtzee on screen."""
