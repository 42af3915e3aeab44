"""From a Roll to a recorded throw, and from that to pictures and sound."""
