"""Pig on screen."""
