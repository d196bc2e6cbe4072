"""The drafter that needs no key: a recall item from a verified sentence, or a refusal."""
