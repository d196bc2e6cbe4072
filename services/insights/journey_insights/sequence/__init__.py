"""The order of teaching: late prerequisites and unplanned repeats."""
