"""PowerPoint and Word files, and what the two formats share."""
