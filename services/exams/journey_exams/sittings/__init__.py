"""A student at work: in an exam, in adaptive practice, or in timed practice."""
