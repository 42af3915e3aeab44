"""From typed text to rolls, throws and the log, with no terminal and no socket."""
