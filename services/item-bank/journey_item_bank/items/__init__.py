"""An item and its versions: how they are stored, changed, listed and announced."""
