"""Running the whole stack on this machine."""
