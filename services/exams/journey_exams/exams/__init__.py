"""An exam: its questions, and who sits it and when."""
