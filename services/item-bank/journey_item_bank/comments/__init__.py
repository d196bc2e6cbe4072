"""What teachers say to each other about an item."""
