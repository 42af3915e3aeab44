"""The daily challenge's calendar, its tables and its review."""
