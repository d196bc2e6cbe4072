"""Models that follow a student from answer to answer. Nothing here needs a stack."""
