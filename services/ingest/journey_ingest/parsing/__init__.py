"""A file becomes chunks. Start at `reader`; nothing here does I/O beyond that file."""
