"""From text to an expression tree to a Roll."""
