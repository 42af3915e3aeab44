"""Arguments and output, a file per command."""
