"""The checks of the rules that need no model, by the part of an item that they read."""
