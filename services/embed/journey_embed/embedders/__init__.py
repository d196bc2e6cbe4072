"""The two ways of turning text into vectors: Voyage with a key, MiniLM without."""
