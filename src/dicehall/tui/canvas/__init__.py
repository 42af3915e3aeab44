"""Pictures in a terminal, and everything that touches Textual's private parts."""
