"""Question files as other systems write and read them. Nothing here needs a stack."""
