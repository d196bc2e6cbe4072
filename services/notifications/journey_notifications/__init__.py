"""People are told: inboxes and e-mail."""
