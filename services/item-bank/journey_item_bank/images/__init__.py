"""A course's images. An item names those that are attached to it."""
