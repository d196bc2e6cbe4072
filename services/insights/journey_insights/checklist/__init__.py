"""How far a school has come in setting up, and what to do next."""
