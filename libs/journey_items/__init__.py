"""What generation and item-bank both do to a question: check, edit, tag and align it."""
