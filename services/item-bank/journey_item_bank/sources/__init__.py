"""Items follow their sources: changed passages, revoked links, and merged or split concepts."""
