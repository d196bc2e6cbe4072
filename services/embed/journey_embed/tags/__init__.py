"""How near a text is in meaning to each USMLE system and discipline."""
