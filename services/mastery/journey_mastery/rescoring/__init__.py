"""The key that each exam is marked with, where the bank has changed its own since."""
