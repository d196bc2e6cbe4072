"""From a stored original to chunks with lasting ids, and how those are stored and sent on."""
