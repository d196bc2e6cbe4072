"""A curriculum office's commands: imports, exports and chains of approval."""
