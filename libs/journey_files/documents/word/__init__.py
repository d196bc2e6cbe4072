"""A Word file as its pages show it, with tracked changes taken as accepted."""

from journey_files.documents.word.reader import read_word, read_word_package

__all__ = ["read_word", "read_word_package"]
