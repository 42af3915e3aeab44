"""From an expression tree to its distribution."""
