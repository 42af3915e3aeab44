"""Odds on screen, computed where they cannot hold up a key or a frame."""
