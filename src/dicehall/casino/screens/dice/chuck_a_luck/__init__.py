"""Chuck-a-Luck on screen."""
