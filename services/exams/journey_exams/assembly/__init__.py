"""From a blueprint to the items of an exam."""
