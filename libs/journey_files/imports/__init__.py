"""What every import shares: showing its changes, confirming them, its record, and its undo."""
