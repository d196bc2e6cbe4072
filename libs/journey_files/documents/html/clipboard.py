"""Word puts an equation on the clipboard twice: in a comment, and as a picture in a local file."""


def with_word_equations(source: str) -> str:
    return source
