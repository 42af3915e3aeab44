"""The Tournament on screen."""
