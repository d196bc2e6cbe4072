"""What the school promises."""
