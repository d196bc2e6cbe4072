"""What exams asks of mastery: the next practice item, and its items' measures."""
