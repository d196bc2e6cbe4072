"""Inviting people, the mail that carries a code, and whether they have signed in."""
