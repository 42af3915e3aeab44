"""The one error that bad dice raise."""

from dicehall.dice.text import display_width, printable

_CONTEXT = 36


class DiceError(ValueError):
    """Text or arguments that make no roll.

    `position` is the index in `text` of the character at fault, or None when there is no text.
    """

    def __init__(self, message: str, position: int | None = None, text: str = "") -> None:
        super().__init__(message, position, text)
        self.message = message
        self.position = position
        self.text = text

    def __str__(self) -> str:
        if self.position is None:
            return self.message
        return f"column {self.position + 1}: {self.message}"

    def pointer(self) -> list[str]:
        """The text around the fault, and a caret under it."""
        if self.position is None or not self.text.strip():
            return []
        before, after = self.text[: self.position], self.text[self.position :]
        if len(before) > _CONTEXT:
            before = "..." + before[-_CONTEXT:]
        if len(after) > _CONTEXT:
            after = after[:_CONTEXT] + "..."
        return [printable(before + after), " " * display_width(printable(before)) + "^"]
