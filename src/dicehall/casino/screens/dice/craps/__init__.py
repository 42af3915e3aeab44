"""Craps on screen."""
