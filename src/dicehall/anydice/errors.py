"""What goes wrong in a program, before it is told as a DiceError with its line."""


class ProgramError(Exception):
    """`at` is an index in the text. The innermost node that sees it unset puts in its own."""

    def __init__(self, message: str, at: int | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.at = at

    def placed(self, at: int) -> "ProgramError":
        self.at = at if self.at is None else self.at
        return self
