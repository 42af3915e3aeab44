"""The server's side of the odds page, whose own files are in `page/odds`."""
