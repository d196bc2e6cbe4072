"""`journey extract`'s commands, which need no stack."""
