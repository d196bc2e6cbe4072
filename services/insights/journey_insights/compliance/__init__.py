"""How far the verified map covers a framework."""
