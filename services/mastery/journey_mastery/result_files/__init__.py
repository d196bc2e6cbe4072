"""The files that `journey mastery evaluate` and `calibrate` read. Nothing here needs a stack."""
