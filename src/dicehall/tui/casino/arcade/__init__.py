"""The arcade."""
