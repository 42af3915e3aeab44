"""Dice Lab on screen."""
