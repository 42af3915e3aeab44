"""Luck Bet on screen."""
