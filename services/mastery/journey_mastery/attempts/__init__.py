"""Students' answers: taking them in, logging them, and scoring them."""
