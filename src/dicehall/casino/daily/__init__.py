"""The daily challenge: its run, its score, and the record of the days."""
