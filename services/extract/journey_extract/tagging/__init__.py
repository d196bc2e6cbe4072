"""Gives each concept the USMLE system and discipline that its reader has not."""
