"""Clinical vignettes, written by Claude from verified teaching and checked here."""
