"""Many items at once: planning them, pricing them, and running five at a time."""
