"""The golden set: the same specifications, written and scored each night, to notice a decline."""
