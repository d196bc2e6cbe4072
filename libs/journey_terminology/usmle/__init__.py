"""The tagger that gives a question or a concept its USMLE system and discipline."""
