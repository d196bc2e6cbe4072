"""Three rankings of passages, and their fusion."""
