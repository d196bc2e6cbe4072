"""The same action on many items."""
