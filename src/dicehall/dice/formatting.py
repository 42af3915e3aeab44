"""Words and results, written out."""


def quoted(words: str) -> str:
    """Words as a rule spells them."""
    return '"' + words.replace("{", "{{").replace("}", "}}").replace('"', '""') + '"'


def result_text(result: object, nested: bool = False) -> str:
    """A number, yes or no, words, or `hits: 3, glitch: no`."""
    if isinstance(result, dict):
        text = ", ".join(f"{name}: {result_text(value, True)}" for name, value in result.items())
        return f"({text})" if nested else text
    if isinstance(result, tuple):
        return "\n".join(map(result_text, result))
    return ("yes" if result else "no") if isinstance(result, bool) else str(result)
