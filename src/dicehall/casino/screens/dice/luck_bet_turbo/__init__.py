"""Luck Bet Turbo on screen."""
