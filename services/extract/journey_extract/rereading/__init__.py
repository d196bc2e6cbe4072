"""When a newer parser reads the same file, what was found and confirmed follows its words."""
