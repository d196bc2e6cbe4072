"""What people do to the register: add, rename, merge, split and undo."""
