"""The arena's screens and widgets."""
