"""The reader that needs no key: it finds what sentences explain, by grammar and a vocabulary."""
