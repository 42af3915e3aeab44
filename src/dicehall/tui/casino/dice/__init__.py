"""The dice tables."""
