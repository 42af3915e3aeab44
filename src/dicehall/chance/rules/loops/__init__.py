"""Calls that come back to themselves, solved as systems of linear equations."""
