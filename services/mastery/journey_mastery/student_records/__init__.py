"""All that is held about one student: whether there is any, its export and its erasure."""
