"""How concepts hang together: groups and domains, related concepts, and prerequisites."""
