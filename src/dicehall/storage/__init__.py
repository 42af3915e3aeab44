"""The save file and its migrations."""
