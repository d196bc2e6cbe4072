"""Who writes an item's parts, and who judges it: Claude with a key, and otherwise plain rules."""
