"""From a name, a type and some context to a standard term. It needs no stack."""
