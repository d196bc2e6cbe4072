"""An exam: its questions, who sits it and when, and its results."""
