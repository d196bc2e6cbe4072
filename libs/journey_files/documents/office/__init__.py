"""What Word and PowerPoint files store alike."""
