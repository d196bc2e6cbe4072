"""The chunk graph of a textbook: its passages, exercises and concepts, and how they connect."""
