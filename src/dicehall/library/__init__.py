"""Dice as Python objects."""
